import { createHash } from 'node:crypto';
import { readFile, stat, utimes, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { UserError } from '../../common/errors';
import type { Commit } from '../../contract/changes';
import { entryAt } from './files';
import { type Git, GitError } from './git';
import type { Repository } from './repository';
import { scanFiles } from './scan';

/** A file that goes away while git reads it fails the scan, and the files may be in use. */
const SCAN_TRIES = 3;

/** A copy of an index, whose stat data spares reading the files that have not changed. */
export interface SavedIndex {
  bytes: Buffer;
  /** Git distrusts the stat data of files as new as the index, so a copy must not look newer. */
  seconds: number;
}

/** Live files: the person's checkout, or a workspace. */
export interface WorkTree {
  repository: Repository;
  top: string;
  opensSubmodules: boolean;
  /** Ends whatever git is doing with the files. */
  signal?: AbortSignal;
  /** What is tracked: an index, else a commit, else nothing. */
  tracked(): Promise<SavedIndex | Commit | undefined>;
}

/** The files as they were read, with git on an index that matches them. */
export interface Reading {
  git: Git;
  tree: string;
}

/** Copies an index, if there is one. */
export async function saveIndex(file: string): Promise<SavedIndex | undefined> {
  if (!entryAt(file)) return undefined;
  const seconds = Math.floor((await stat(file)).mtimeMs / 1000);
  return { bytes: await readFile(file), seconds };
}

/** Git on the files, with an index of ours. */
export function gitOn({ repository, top, signal }: WorkTree, index: string): Git {
  return repository.onFiles(top, index).with({ signal });
}

const queues = new Map<string, Promise<unknown>>();

/** Lends `work` a scratch folder once earlier work on the same files is over, so that none sees half a change. */
export async function inTurn<Result>(files: WorkTree, work: (scratch: string) => Promise<Result>): Promise<Result> {
  const start = (): Promise<Result> => files.repository.withScratch(work);
  const turn = (queues.get(files.top) ?? Promise.resolve()).then(start, start);
  queues.set(files.top, turn);
  try {
    return await turn;
  } finally {
    if (queues.get(files.top) === turn) queues.delete(files.top);
  }
}

/** Writes the files to the store as a tree. Ignored ones are left out, unless tracked or named in `alsoIgnored`. */
export async function readFiles(files: WorkTree, scratch: string, alsoIgnored: string[] = []): Promise<Reading> {
  const { repository, top, opensSubmodules } = files;
  if (!entryAt(top)?.isDirectory()) throw new UserError(`${top} is no longer a folder.`);
  const someId = createHash(repository.source?.objectFormat ?? 'sha1')
    .update('blob 0\0')
    .digest('hex');
  for (let tries = 1; ; tries++) {
    const index = join(scratch, `index-${tries}`);
    const git = gitOn(files, index);
    try {
      await fillIndex(git, index, await files.tracked());
      await scanFiles({ git, top, opensSubmodules, someId }, alsoIgnored);
      return { git, tree: await git.run('write-tree', '--missing-ok') };
    } catch (error) {
      if (tries === SCAN_TRIES || !(error instanceof GitError)) throw error;
    }
  }
}

/** The ignored files that aren't tracked. A folder that holds nothing else stands for its files. */
export async function listIgnored(files: WorkTree, scratch: string): Promise<string[]> {
  const index = join(scratch, 'index');
  const git = gitOn(files, index);
  await fillIndex(git, index, await files.tracked());
  return git.records(
    'ls-files',
    '-z',
    '--others',
    '--ignored',
    '--exclude-standard',
    '--directory',
    '--no-empty-directory',
  );
}

/** The same index with its stat data checked anew, so that git trusts it for files that are by now a second old. */
export function refreshIndex(files: WorkTree): Promise<SavedIndex | undefined> {
  return inTurn(files, async (scratch) => {
    const index = join(scratch, 'index');
    const git = gitOn(files, index);
    await fillIndex(git, index, await files.tracked());
    await git.run('update-index', '-q', '--ignore-submodules', '--refresh', '--force-write-index');
    return saveIndex(index);
  });
}

async function fillIndex(git: Git, index: string, tracked: SavedIndex | Commit | undefined): Promise<void> {
  if (typeof tracked === 'string') await git.run('read-tree', tracked);
  else if (tracked) {
    await writeFile(index, tracked.bytes);
    await utimes(index, tracked.seconds, tracked.seconds);
  }
}
