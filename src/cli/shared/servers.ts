import { Option } from 'commander';
import { messageOf } from '../../common/errors';
import { bundlePath } from '../../common/files/package-root';
import { printError } from '../terminal/output';

/** The `--queue` flag. Its environment variable lets a password stay out of the process list. */
export function queueOption(description: string): Option {
  return new Option('--queue <url>', description).env('ORCHESTRATOR_QUEUE_URL');
}

/** Prints a server's error and exits. Its open connections would otherwise keep the process alive. */
export function exitWith(error: unknown): never {
  printError(messageOf(error));
  process.exit(1);
}

/** Loads the code of `serve` and `worker`. It has its own bundle because it is larger than the rest of the CLI. */
export function servers(): typeof import('../../server/main') {
  return require(bundlePath('server.cjs'));
}
