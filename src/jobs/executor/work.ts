import type { Environment } from '../../common/environment';
import type { Ending } from '../../contract/codes';
import type { AttemptEvent, AttemptOutcome } from '../../contract/dispatcher';
import type { Exit, ProcessRequest } from '../process/run-process';
import type { AttemptLog } from './attempt-log';

/** How many characters of a task's output are kept in its result. The log keeps more. */
export const MAX_OUTPUT = 16_000;

/** What a command or an agent runs with. */
export interface WorkContext extends Pick<ProcessRequest, 'marker' | 'signal' | 'watchdog' | 'umask'> {
  cwd: string;
  env: Environment;
  log: AttemptLog;
  report(event: AttemptEvent): void;
  /** Called with the files that an agent's edit tools wrote. */
  onEdit(paths: string[]): void;
}

export type WorkOutcome = Omit<AttemptOutcome, 'result'> & Pick<Exit, 'leftRunning'> & { madeChanges?: boolean };

/** The ending that a process's exit implies, without regard to its output. */
export function endingOfExit({ exitCode, signal, startFault }: Exit): Ending {
  if (startFault) return { code: 'task_failed', message: `it could not be started: ${startFault.message}` };
  if (exitCode === undefined) return { code: 'worker_lost', message: `it was ended by ${signal ?? 'a stop'}` };
  return exitCode === 0 ? { code: 'ok' } : { code: 'task_failed', message: `it exited with ${exitCode}` };
}
