import { join, relative } from 'node:path';
import type { Environment } from '../../../common/environment';
import { asName, childOf, parentOf, readable } from '../disk/names';
import { Pace } from '../disk/pace';
import type { Stamp } from '../disk/stamp';
import { changedSince, type Stamps, walk } from '../disk/walk';
import { type GitFolders, gitFoldersOf, personsGit } from '../git/checkout';
import { type RepositoryState, readRepositoryState } from '../git/repository-state';
import { ignoredAmong } from './ignore-rules';
import { LARGE_FILE_BYTES, type Objects } from './objects';
import { type ReadEntry, readFiles } from './read-files';

/** What a workspace needs of a checkout besides its files. */
export interface CheckoutState {
  /** The checkout's own repository first, then its submodules and nested repositories. */
  repositories: RepositoryState[];
  /** The outermost ignored files and folders. */
  ignored: string[];
}

export type CheckoutFiles = ReadonlyMap<string, ReadEntry>;

export interface CheckoutRequest {
  top: string;
  folders: GitFolders;
  env: Environment;
  /** An earlier reading. A file whose stamp is the same as then is not read again. */
  earlier: CheckoutFiles;
  /** Our own state folder, which may lie in the checkout, as with a repository at home. */
  stateFolder: string;
}

/** Reads what the person sees. Only small files that git lacks are stored: the rest can be had when a task needs them. */
export async function readCheckout(
  objects: Objects,
  request: CheckoutRequest,
): Promise<{ files: CheckoutFiles; state: CheckoutState }> {
  const { top, earlier } = request;
  const pace = new Pace();
  const { found, state } = await surveyCheckout(objects, request, pace);
  const changed = changedSince(earlier, found);
  if (changed.size === 0 && found.size === earlier.size) return { files: earlier, state };
  const isStored = (_name: string, { size }: Stamp): boolean => size < LARGE_FILE_BYTES;
  const files = await readFiles(objects, top, changed, { pace, skipsUnreadable: true, isStored });
  for (const [name, entry] of earlier) if (found.has(name) && !changed.has(name)) files.set(name, entry);
  return { files, state };
}

async function surveyCheckout(
  objects: Objects,
  request: CheckoutRequest,
  pace: Pace,
): Promise<{ found: Stamps; state: CheckoutState }> {
  const { top, env, stateFolder } = request;
  const tracked = new Set<string>();
  const reading: Promise<RepositoryState>[] = [];
  const ownFolder = asName(relative(top, stateFolder));

  const enter = async (prefix: string): Promise<boolean> => {
    const cwd = join(top, readable(prefix));
    const folders = prefix === '' ? request.folders : await gitFoldersOf(cwd, env).catch(() => undefined);
    // A `.git` that git refuses makes no repository. Another worktree is no part of this one.
    if (!folders) return true;
    if (prefix !== '' && folders.gitFolder !== folders.commonFolder) return false;
    if (folders.objectFormat === objects.format) objects.lenders.add(join(folders.commonFolder, 'objects'));
    const state = readRepositoryState(cwd, prefix, folders, env);
    // The walk goes on meanwhile, and meets any failure when it needs the state.
    state.catch(() => undefined);
    reading.push(state);
    for (const file of await personsGit(cwd, env).records('ls-files', '-z')) {
      for (let name = childOf(prefix, file); name !== '' && !tracked.has(name); name = parentOf(name))
        tracked.add(name);
    }
    return true;
  };
  const ignoredOrOurs = async (names: string[]): Promise<Set<string>> =>
    (await ignoredAmong(objects, top, await Promise.all(reading), names)).add(ownFolder);

  const { found, ignored } = await walk(
    top,
    { enter, isKnown: (name) => tracked.has(name), ignoredAmong: ignoredOrOurs },
    pace,
  );
  ignored.delete(ownFolder);
  return { found, state: { repositories: await Promise.all(reading), ignored: [...ignored.keys()] } };
}
