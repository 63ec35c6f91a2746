import { type Cache, saveCodeIfStateExists } from '../../../hook/cache-file';
import { printStatus } from '../status';

/** The entry of the bundle for `status`. */
export async function run(json: boolean, cache?: Cache): Promise<void> {
  await printStatus({ json });
  saveCodeIfStateExists(cache);
}
