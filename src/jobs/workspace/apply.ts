import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import type { Applied, Change } from '../../contract/changes';
import { ABSENT, type Difference, differences } from './differences';
import { asRecords, type Git, readableNames } from './git';
import { mergeTrees } from './merge';
import { Swap } from './swap';
import { gitOn, inTurn, readFiles, type WorkTree } from './work-tree';

/** Merges a change into live files, wholly or not at all. */
export function applyChange(files: WorkTree, change: Change): Promise<Applied> {
  const { repository, top } = files;
  return inTurn(files, async (scratch) => {
    const asked = await differences(repository.git, 'diff-tree', change.from, change.to);
    if (asked.length === 0) return { files: [] };
    // An ignored file where the change adds one takes part in the merge: it is the same file, or a conflict.
    const now = await readFiles(files, scratch, namesOf(asked.filter(({ before }) => before.mode === ABSENT)));
    const merged = await mergeTrees(repository, now.tree, change);
    if ('conflicts' in merged) return merged;
    const edits = await differences(repository.git, 'diff-tree', now.tree, merged.tree);
    if (edits.length === 0) return { files: [] };

    // Among the files, because only a rename within one file system is atomic.
    const staging = await mkdtemp(join(top, '.orchestrator-apply-'));
    const swap = new Swap(top, join(staging, 'new'), join(staging, 'old'));
    try {
      await writeFile(join(staging, '.gitignore'), '*\n');
      await Promise.all([mkdir(swap.incoming), mkdir(swap.outgoing)]);
      await stage(gitOn(files, join(scratch, 'merged')), merged.tree, edits, swap.incoming);
      const overtaken = await editedSince(now.git, edits);
      const conflicts = overtaken.length > 0 ? overtaken : swap.perform(edits);
      return conflicts.length > 0 ? { conflicts: readableNames(conflicts) } : { files: readableNames(namesOf(edits)) };
    } finally {
      if (!swap.holdsOriginals) await rm(staging, { recursive: true, force: true });
    }
  });
}

/** Writes the new files aside, so that a failing filter or a full disk harms nothing. */
async function stage(git: Git, tree: string, edits: Difference[], folder: string): Promise<void> {
  const names = namesOf(edits.filter(({ after }) => after.mode !== ABSENT));
  // Git prefers the attributes in the work tree to those in the index, so new ones need a work tree without any.
  const hasNewAttributes = edits.some(({ name }) => basename(name) === '.gitattributes');
  const writer = hasNewAttributes ? git.with({ cwd: folder, env: { GIT_WORK_TREE: folder } }) : git;
  await git.run('read-tree', tree);
  await writer.with({ input: asRecords(names) }).run('checkout-index', `--prefix=${folder}/`, '-z', '--stdin');
}

/** The files that someone saved while the merge was being prepared. */
async function editedSince(reading: Git, edits: Difference[]): Promise<string[]> {
  const edited = new Set(namesOf(await differences(reading, 'diff-files', '--ignore-submodules=all')));
  return namesOf(edits).filter((name) => edited.has(name));
}

function namesOf(edits: Difference[]): string[] {
  return edits.map(({ name }) => name);
}
