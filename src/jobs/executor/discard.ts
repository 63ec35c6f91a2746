import { mkdirSync, readdirSync, renameSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import pLimit from 'p-limit';
import { messageOf } from '../../common/errors';
import { PRIVATE_FOLDER } from '../../common/files/private';
import { entryAt, removeFolder } from '../workspace/files';

const oneAtATime = pLimit(1);

/**
 * Takes an attempt's folder away at once, and settles when its files are deleted, which for installed dependencies
 * takes seconds. A folder that won't go is reported, and costs no result.
 */
export async function discard(folder: string): Promise<void> {
  if (!entryAt(folder)) return;
  const trash = join(dirname(folder), '..', 'trash');
  try {
    mkdirSync(trash, { recursive: true, mode: PRIVATE_FOLDER });
    renameSync(folder, join(trash, basename(folder)));
    // All that is there, so that what a crash left goes too.
    await oneAtATime(() => Promise.all(readdirSync(trash).map((name) => removeFolder(join(trash, name)))));
  } catch (error) {
    // On a full disk even a rename can fail.
    await removeFolder(folder).catch(() => console.error(`${folder} could not be removed: ${messageOf(error)}`));
  }
}
