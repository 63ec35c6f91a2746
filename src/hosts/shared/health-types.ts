import type { Environment } from '../../common/environment';
import type { Project } from '../../config/project';

/** Something in a host's own settings that keeps the hook from running. */
export interface HostFault {
  problem: string;
  /** What the person can do about it. */
  fix: string;
  /** Set when the hook may run all the same, or when it cannot be told. */
  isWarning?: boolean;
}

/** How `doctor` examines one host. */
export interface HostHealth {
  /** The payload of a main agent in `cwd` that writes `file`, an absolute path. The hook must deny it. */
  testPayload(cwd: string, file: string): object;
  /** Files that the host takes hooks from too, in the layout of its registration, though `install` never writes them. */
  otherHookFiles?(project: Project, env: Environment): string[];
  /** Called only for a host that has the hook. */
  faults?(project: Project, env: Environment): HostFault[];
}
