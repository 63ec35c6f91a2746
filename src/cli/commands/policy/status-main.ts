import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { type Cache, saveCacheFile } from '../../../hook/cache-file';
import { printStatus } from './status-report';

/** The entry of the bundle for `status`. It saves its compiled code only where the hook already keeps its own. */
export async function runStatus(json: boolean, cache?: Cache): Promise<void> {
  await printStatus({ json });
  if (!cache || cache.hasCode || !existsSync(dirname(cache.file))) return;
  try {
    saveCacheFile(`${cache.file}.code`, cache.script.createCachedData());
  } catch {}
}
