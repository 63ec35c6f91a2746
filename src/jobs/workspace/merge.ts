import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { Change } from '../../contract/changes';
import { type Git, GitError, readableNames } from './git';
import type { Repository } from './repository';

const CONFLICTED = 1;

type MergedTree = { tree: string } | { conflicts: string[] };

/** Merges a change into a tree or commit, following renames on both sides. */
export async function mergeTrees(repository: Repository, onto: string, change: Change): Promise<MergedTree> {
  try {
    return await mergeWith(repository, onto, change, '--find-renames');
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    // Comparing for likeness reads old files that the change never touched, which the checkout may have pruned.
    return mergeWith(repository, onto, change, '--find-renames=100%');
  }
}

/** `merge-tree` needs no folder, but takes a base only from git 2.40. Here, only merged files are written to it. */
function mergeWith(repository: Repository, onto: string, { from, to }: Change, renames: string): Promise<MergedTree> {
  return repository.withScratch(async (scratch) => {
    const top = join(scratch, 'files');
    await mkdir(top);
    const git = repository.git.with({
      cwd: top,
      env: { GIT_WORK_TREE: top, GIT_INDEX_FILE: join(scratch, 'index') },
      config: { 'merge.directoryRenames': 'false' },
    });
    await git.run('read-tree', onto);
    try {
      await git.run('merge-recursive', renames, from, '--', onto, to);
    } catch (error) {
      const unmerged = error instanceof GitError && error.code === CONFLICTED ? await unmergedNames(git) : [];
      if (unmerged.length === 0) throw error;
      // Where a file meets a folder, git moves the file aside to NAME~SIDE.
      return { conflicts: readableNames(unmerged.map((name) => name.replace(`~${onto}`, '').replace(`~${to}`, ''))) };
    }
    return { tree: await git.run('write-tree', '--missing-ok') };
  });
}

async function unmergedNames(git: Git): Promise<string[]> {
  return (await git.records('ls-files', '-z', '--unmerged')).map((entry) => entry.slice(entry.indexOf('\t') + 1));
}
