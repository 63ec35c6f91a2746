import { existsSync, mkdirSync, readdirSync, renameSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import pLimit from 'p-limit';
import { messageOf } from '../../common/errors';
import { PRIVATE_FOLDER } from '../../common/files/private';
import { entryAt, removeFolder } from '../workspace/files';

const WORKSPACES = 'workspaces';
const oneAtATime = pLimit(1);

export interface AttemptFolders {
  /** The attempt's private folder, which holds the others. */
  own: string;
  workspace: string;
  /** A file that exists once the workspace has all its files. */
  ready: string;
}

export function attemptFolders(state: string, attemptId: string): AttemptFolders {
  const own = join(state, WORKSPACES, attemptId);
  return { own, workspace: join(own, 'tree'), ready: join(own, 'ready') };
}

/** The ids of the attempts that have a folder: running ones, and those whose changes could not be saved. */
export function attemptsWithFolders(state: string): string[] {
  const folder = join(state, WORKSPACES);
  return existsSync(folder) ? readdirSync(folder) : [];
}

/**
 * Moves an attempt's folder to the trash at once, and settles when its files are deleted, which takes seconds with
 * installed dependencies. A failure is only logged, so that it never costs the attempt's result.
 */
export async function discard(folder: string): Promise<void> {
  if (!entryAt(folder)) return;
  const trash = join(dirname(folder), '..', 'trash');
  try {
    mkdirSync(trash, { recursive: true, mode: PRIVATE_FOLDER });
    renameSync(folder, join(trash, basename(folder)));
    // Empty the whole trash, so that whatever a crash left there is deleted too.
    await oneAtATime(() => Promise.all(readdirSync(trash).map((name) => removeFolder(join(trash, name)))));
  } catch (error) {
    // On a full disk even a rename can fail.
    await removeFolder(folder).catch(() => console.error(`${folder} could not be removed: ${messageOf(error)}`));
  }
}
