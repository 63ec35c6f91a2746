import type { Environment } from '../../common/environment';
import { messageOf } from '../../common/errors';
import { readTextFile } from '../../common/files/json-file';
import { HOST_NAMES, type HostName } from '../../config/hosts';
import type { Project } from '../../config/project';
import { REGISTRATIONS } from '../registrations';
import type { Scope } from '../shared/types';

/** One of a host's settings files. It has no scope if `install` never writes it. */
export interface HookFile {
  host: HostName;
  scope?: Scope;
  file: string;
  text: string;
  commands: string[];
  fault?: string;
}

const SCOPES: Scope[] = ['user', 'project'];

/** The files where `install` has registered the hook for a project. A file that cannot be read registers nothing. */
export function installedHooks(project: Project, env: Environment): HookFile[] {
  const files = HOST_NAMES.flatMap((host) => hookFiles(host, project, env));
  return files.filter(({ scope, commands }) => scope && commands.length > 0);
}

/** Every file that a host takes hooks from in a project, with our commands in it. */
export function hookFiles(host: HostName, project: Project, env: Environment): HookFile[] {
  const { file: fileOf, commands } = REGISTRATIONS[host];
  const places: { file: string; scope?: Scope }[] = [
    ...SCOPES.map((scope) => ({ scope, file: fileOf(scope, project, env) })),
    ...(REGISTRATIONS[host].otherHookFiles?.(project, env) ?? []).map((file) => ({ file })),
  ];
  return places
    .filter(({ file }, index) => places.findIndex((other) => other.file === file) === index)
    .map((place) => {
      try {
        const text = readTextFile(place.file) ?? '';
        return { host, ...place, text, commands: commands(text, place.file) };
      } catch (error) {
        return { host, ...place, text: '', commands: [], fault: messageOf(error) };
      }
    });
}

/** One host's registration in one scope. Throws if its file cannot be read. */
export function installedHook(host: HostName, scope: Scope, project: Project, env: Environment): HookFile | undefined {
  const file = REGISTRATIONS[host].file(scope, project, env);
  const text = readTextFile(file) ?? '';
  const commands = REGISTRATIONS[host].commands(text, file);
  return commands.length > 0 ? { host, scope, file, text, commands } : undefined;
}
