import { DEFAULT_HOST, isHostName } from '../hosts/hook-adapters';
import { type Cache, loadCache, saveCache } from './cache';
import { leaveHistory } from './history-access';
import { answerOnStdio } from './stdio';

/** Runs `orchestrator hook` for its usual command lines. Gives false for any other, which the CLI then explains. */
export function tryHook(args: string[], cache?: Cache): boolean {
  const [flag, host = DEFAULT_HOST] = args;
  const isUsual = args.length === 0 || (args.length === 2 && flag === '--host');
  if (!isUsual || !isHostName(host)) return false;
  if (cache) loadCache(cache);
  void answerOnStdio(host)
    .then((enabledEvent) => {
      leaveHistory();
      if (enabledEvent && cache) saveCache(cache, host, enabledEvent);
    })
    .finally(() => process.exit(0));
  return true;
}
