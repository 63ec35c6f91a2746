import { type Cache, saveCodeIfStateExists } from '../../../hook/cache-file';
import { printStatusLine } from '../statusline';

/** The entry of the bundle for `statusline`. */
export async function run(json: boolean, cache?: Cache): Promise<void> {
  await printStatusLine({ json });
  saveCodeIfStateExists(cache);
}
