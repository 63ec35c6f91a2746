import { DEFAULT_HOST, isHostName } from '../hosts/hook-adapters';
import { answerOnStdio } from './stdio';

/** Runs `orchestrator hook` for its usual command lines. Gives false for any other, which the CLI then explains. */
export function tryHook(args: string[]): boolean {
  const [flag, host = DEFAULT_HOST] = args;
  const isUsual = args.length === 0 || (args.length === 2 && flag === '--host');
  if (!isUsual || !isHostName(host)) return false;
  // Exiting at once spares SQLite's checkpoint on closing; the write-ahead log already holds the call.
  void answerOnStdio(host).finally(() => process.exit(0));
  return true;
}
