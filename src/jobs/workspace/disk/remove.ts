import { existsSync, mkdirSync, readdirSync, renameSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import pLimit from 'p-limit';
import { messageOf } from '../../../common/errors';
import { PRIVATE_FOLDER } from '../../../common/files/private';
import { newId } from '../../../contract/ids';
import { stampAt } from './stamp';

const oneAtATime = pLimit(1);

/** Removes a folder, even if folders in it are read-only, as those of Go's module cache are. */
export async function removeFolder(folder: string): Promise<void> {
  // `rm` is several times faster than Node's own function, and leaves the event loop free.
  const remove = (): Promise<unknown> => execa('rm', ['-rf', '--', folder]);
  await remove().catch(async () => {
    await execa('chmod', ['-R', 'u+rwX', folder], { reject: false });
    await remove();
  });
}

/**
 * Moves a folder to the trash at once, and settles when its files are deleted, which takes seconds with installed
 * dependencies. The folder must lie two levels below the state folder. A failure is only logged, so that it never
 * costs an attempt's result.
 */
export async function discard(folder: string): Promise<void> {
  if (!stampAt(folder)) return;
  const trash = join(dirname(folder), '..', 'trash');
  try {
    mkdirSync(trash, { recursive: true, mode: PRIVATE_FOLDER });
    renameSync(folder, join(trash, newId()));
    await emptyTrash(dirname(trash));
  } catch (error) {
    // On a full disk even a rename can fail.
    await removeFolder(folder).catch(() => console.error(`${folder} could not be removed: ${messageOf(error)}`));
  }
}

/** Deletes all that was discarded, including whatever a crash left in the trash. */
export async function emptyTrash(stateFolder: string): Promise<void> {
  const trash = join(stateFolder, 'trash');
  const names = (): string[] => (existsSync(trash) ? readdirSync(trash) : []);
  await oneAtATime(() => Promise.all(names().map((name) => removeFolder(join(trash, name)))));
}
