import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Commit } from '../../../contract/changes';
import { removeFolder } from '../disk/remove';
import { asLines } from '../git/git';
import type { Objects } from './objects';

/**
 * Deletes every object that none of the commits needs, and gives the ids of those that they do. `git gc` won't do: it
 * goes by refs, spares what is recent, and fails on the objects that a snapshot only borrows.
 */
export async function collectGarbage(objects: Objects, commits: Commit[]): Promise<Set<string>> {
  const { ownGit: git, folder } = objects;
  const present = await git.lines('cat-file', '--batch-all-objects', '--batch-check=%(objectname)');
  const presentIds = new Set(present);
  const roots = commits.filter((commit) => presentIds.has(commit));
  const trees = git.with({ input: asLines(roots.map((commit) => `${commit}^{tree}`)) });
  const listed = await trees.lines('rev-list', '--stdin', '--objects', '--no-object-names', '--missing=print');
  const needed = new Set([...roots, ...listed.map((line) => line.replace('?', ''))]);
  const kept = present.filter((id) => needed.has(id));
  if (kept.length === present.length) return needed;

  const pack = kept.length > 0 ? await objects.pack(kept, git) : undefined;
  const inObjects = (...names: string[]): string => join(folder, 'objects', ...names);
  for (const name of readdirSync(inObjects()).filter((each) => /^[0-9a-f]{2}$/.test(each)))
    await removeFolder(inObjects(name));
  for (const name of readdirSync(inObjects('pack')))
    if (!pack || !name.startsWith(pack)) rmSync(inObjects('pack', name));
  return needed;
}
