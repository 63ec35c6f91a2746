import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { DEFAULT_HOST, type HostName, isHostName } from '../config/hosts';
import { loadCache, saveCache } from './cache';
import type { Cache } from './cache-file';
import { leaveHistory } from './call/history-access';
import { isJobWorker } from './call/situation';
import { answerOnStdio } from './stdio';

/** What the launcher adds, as `--launched ID ADDRESS_FILE`, when no resident process gave it an answer. */
interface Launch {
  id: string;
  /** Where it found none that lives; empty if it did. */
  addressFile: string;
}

/** Runs `orchestrator hook` for its usual command lines. Gives false for any other, which the CLI then explains. */
export function tryHook(args: string[], cache?: Cache): boolean {
  const [flag = '--host', host = DEFAULT_HOST, launched, id = '', addressFile = ''] = args;
  const launch = launched === '--launched' && args.length === 5 ? { id, addressFile } : undefined;
  const isUsual = flag === '--host' && (args.length === 0 || args.length === 2 || launch);
  if (!isUsual || !isHostName(host)) return false;
  void runCold(host, launch, cache).finally(() => process.exit(0));
  return true;
}

async function runCold(host: HostName, launch?: Launch, cache?: Cache): Promise<void> {
  if (cache) loadCache(cache);
  const enabledEvent = await answerOnStdio(host, launch?.id);
  leaveHistory();
  if (enabledEvent && cache) saveCache(cache, host, enabledEvent);
  // A job's processes are ended with it. A project that isn't enabled only revives a resident, and creates no folder.
  if (!launch?.addressFile || isJobWorker(process.env) || process.env.ORCHESTRATOR_ATTEMPT) return;
  if (enabledEvent || existsSync(dirname(launch.addressFile))) {
    // Without one, the next call is only slower.
    await (await import('./resident/start')).startResident(launch.addressFile).catch(() => {});
  }
}
