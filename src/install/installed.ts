import type { Environment } from '../config/folders';
import { readTextFile } from '../config/json-file';
import type { Project } from '../config/project';
import { HOST_NAMES, type HostName } from '../hosts/hook-adapters';
import { REGISTRATIONS } from '../hosts/registrations';
import type { Scope } from '../hosts/types';

export interface InstalledHook {
  host: HostName;
  scope: Scope;
  file: string;
  commands: string[];
}

const SCOPES: Scope[] = ['project', 'user'];

/** Where the hook is registered for a project. A file that cannot be read registers nothing. */
export function installedHooks(project: Project, env: Environment): InstalledHook[] {
  return HOST_NAMES.flatMap((host) =>
    SCOPES.flatMap((scope) => {
      try {
        return installedHook(host, scope, project, env) ?? [];
      } catch {
        return [];
      }
    }),
  );
}

/** One host's registration in one scope. Throws if its file cannot be read. */
export function installedHook(
  host: HostName,
  scope: Scope,
  project: Project,
  env: Environment,
): InstalledHook | undefined {
  const file = REGISTRATIONS[host].file(scope, project, env);
  const commands = REGISTRATIONS[host].commands(readTextFile(file) ?? '', file);
  return commands.length > 0 ? { host, scope, file, commands } : undefined;
}
