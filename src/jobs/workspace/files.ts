import { lstatSync, type PathLike, type Stats } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { execa } from 'execa';
import { codeOf } from '../../common/errors';
import { onDisk } from './git';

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

/** Whether git could add a name: a file or link, with no link above it. */
export function isFile(top: string, name: string): boolean {
  if (!parentsOf(name).every((parent) => entryAt(onDisk(top, parent))?.isDirectory())) return false;
  const entry = entryAt(onDisk(top, name));
  return entry !== undefined && (entry.isFile() || entry.isSymbolicLink());
}

/** Removes a folder, even if folders in it are read-only, as those of Go's module cache are. */
export async function removeFolder(folder: string): Promise<void> {
  // Several times faster than Node's own, and it leaves the event loop free.
  const remove = (): Promise<unknown> => execa('rm', ['-rf', '--', folder]);
  await remove().catch(async () => {
    await execa('chmod', ['-R', 'u+rwX', folder], { reject: false });
    await remove();
  });
}
