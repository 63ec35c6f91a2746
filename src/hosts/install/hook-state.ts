import type { Environment } from '../../common/environment';
import { HOST_NAMES, type HostName } from '../../config/hosts';
import type { Project } from '../../config/project';
import { REGISTRATIONS } from '../registrations';
import type { Scope } from '../shared/types';
import { whyCommandFails } from './command-state';
import { hookFiles } from './installed';

/** A registration of the hook, and whether it is on. */
export interface HookState {
  host: HostName;
  scope: Scope;
  file: string;
  /** Why the host would not run the hook. `doctor` may find more faults, because it also runs the hook. */
  fault?: string;
}

/** Every registration that applies to a project. */
export function hookStates(project: Project, env: Environment, hosts: readonly HostName[] = HOST_NAMES): HookState[] {
  return hosts.flatMap((host) => {
    const registered = hookFiles(host, project, env).filter(({ commands }) => commands.length > 0);
    const faults = registered.length > 0 ? REGISTRATIONS[host].faults?.(project, env) : undefined;
    const hostFault = faults?.find(({ isWarning }) => !isWarning)?.problem;
    // List the project's registration before the user's.
    return registered.reverse().map(({ scope = 'project', file, commands: [command = ''] }) => ({
      host,
      scope,
      file,
      fault: whyCommandFails(command, env) ?? hostFault,
    }));
  });
}
