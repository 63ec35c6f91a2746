import { lstatSync, type PathLike, type Stats } from 'node:fs';
import { chmod, readdir, readFile, rm } from 'node:fs/promises';
import { codeOf } from '../../errors';

const OWNER_ONLY = 0o700;

/** What is at a path, without following a symlink there. */
export function entryAt(path: PathLike): Stats | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch (error) {
    if (codeOf(error) === 'ENOTDIR') return undefined;
    throw error;
  }
}

/** A file's bytes, if it exists. */
export async function readIfPresent(path: string): Promise<Buffer | undefined> {
  return entryAt(path) && readFile(path);
}

/** The folders above a name, outermost first. */
export function parentsOf(name: string): string[] {
  return [...name.matchAll(/\//g)].map(({ index }) => name.slice(0, index));
}

/** Removes a folder, even if folders in it are read-only, as those of Go's module cache are. */
export async function removeFolder(folder: string): Promise<void> {
  const remove = (): Promise<void> => rm(folder, { recursive: true, force: true, maxRetries: 3 });
  await remove().catch(async () => {
    await unlock(Buffer.from(folder));
    await remove();
  });
}

async function unlock(folder: Buffer): Promise<void> {
  try {
    if (!entryAt(folder)?.isDirectory()) return;
    await chmod(folder, OWNER_ONLY);
    for (const name of await readdir(folder, 'buffer')) await unlock(Buffer.concat([folder, Buffer.from('/'), name]));
  } catch (error) {
    // The failed removal may still be taking away what it can.
    if (codeOf(error) !== 'ENOENT') throw error;
  }
}
