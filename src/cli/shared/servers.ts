import { Option } from 'commander';
import { messageOf } from '../../common/errors';
import { bundlePath } from '../../common/files/package-root';
import { printError } from '../terminal/output';

/** The variable keeps a password out of the list of processes. */
export function queueOption(description: string): Option {
  return new Option('--queue <url>', description).env('ORCHESTRATOR_QUEUE_URL');
}

/** Ends a server that has failed, whose open connections would keep the process alive. */
export function exitWith(error: unknown): never {
  printError(messageOf(error));
  process.exit(1);
}

/** The servers' code, which is larger than all other commands' together and so has a bundle of its own. */
export function servers(): typeof import('../../server/main') {
  return require(bundlePath('server.cjs'));
}
