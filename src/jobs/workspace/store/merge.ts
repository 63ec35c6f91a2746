import { join } from 'node:path';
import type { Change, Commit } from '../../../contract/changes';
import { parentsOf } from '../disk/names';
import { GitError } from '../git/git';
import { type Edit, type Entry, hasContent, inOrder, isSame, type Listing } from './listing';
import type { Objects } from './objects';

/** Git merges in memory, so a larger file that both sides have changed is a conflict. */
const MAX_MERGED_BYTES = 32 * 1024 * 1024;
const NEW_FOLDER: Entry = { kind: 'folder', mode: 0o755, id: '' };

/** The files that a change is merged into: a commit's, or live ones. */
export interface Target {
  /** The entries of these names and of the folders above them. It may give others too. */
  read(names: string[]): Promise<Listing>;
  /** All its files as a commit. That is needed only to follow a rename. */
  commit(): Promise<Commit>;
}

/** A change, with its edits and the listing that it leads to. */
export interface Incoming extends Change {
  edits: Edit[];
  result: Listing;
}

/** The edits to make in the target, or the names that both sides have changed in ways that clash. */
export type MergedEdits = { edits: Edit[] } | { conflicts: string[] };

/** One name's three versions. `theirs` is the incoming one. */
interface Versions {
  name: string;
  base?: Entry;
  ours?: Entry;
  theirs?: Entry;
}

/** Merges a change into a target, following renames on both sides. */
export async function mergeEdits(objects: Objects, incoming: Incoming, target: Target): Promise<MergedEdits> {
  const present = new Map(await target.read(incoming.edits.map(({ name }) => name)));
  const versions = new Map<string, Versions>(
    incoming.edits.map(({ name, before, after }) => [
      name,
      { name, base: before, ours: present.get(name), theirs: after },
    ]),
  );
  const conflicts = await followRenames(objects, incoming, target, versions, present);
  const edits = new Map<string, Edit>();
  for (const each of versions.values()) {
    const { name } = each;
    const merged = await mergeVersions(objects, each);
    if (merged === 'conflict') conflicts.push(name);
    else if (!isSame(merged, present.get(name))) edits.set(name, { name, before: present.get(name), after: merged });
  }
  conflicts.push(...addParents(edits, present, incoming.result));
  return conflicts.length > 0 ? { conflicts } : { edits: inOrder([...edits.values()]) };
}

/** Moves each renamed file's versions to its new name. Gives the names that one side renamed and the other otherwise. */
async function followRenames(
  objects: Objects,
  incoming: Incoming,
  target: Target,
  versions: Map<string, Versions>,
  present: Map<string, Entry>,
): Promise<string[]> {
  const mayBeRenamed = [...versions.values()].filter(
    ({ base, ours, theirs }) => hasContent(base) && (!ours || (!theirs && !isSame(base, ours))),
  );
  if (mayBeRenamed.length === 0) return [];
  const theirNames = await renamesIn(objects, incoming);
  // If the target has the very file under its new name, as after an earlier apply, there is nothing to follow.
  const isDone = ({ name, ours }: Versions): boolean => {
    const renamed = versions.get(theirNames.get(name) ?? '');
    return !ours && renamed !== undefined && isSame(renamed.ours, renamed.theirs);
  };
  const unclear = mayBeRenamed.filter((each) => !isDone(each));
  const ourNames = unclear.some(({ ours }) => !ours)
    ? await renamesIn(objects, { from: incoming.from, to: await target.commit() })
    : new Map<string, string>();
  for (const [name, entry] of await target.read(unclear.flatMap(({ name }) => ourNames.get(name) ?? [])))
    present.set(name, entry);
  const isFollowed = ({ name, base, ours, theirs }: Versions): boolean => {
    const [ourName, theirName] = [ourNames.get(name), theirNames.get(name)];
    const renamed = ourName ?? theirName;
    if (renamed === undefined) return true;
    const isOneSided = ourName ? theirs && !versions.has(ourName) : ours && !present.has(renamed);
    if (!isOneSided && ourName !== theirName) return false;
    const moved = {
      name: renamed,
      base,
      ours: ours ?? present.get(renamed),
      theirs: theirs ?? versions.get(renamed)?.theirs,
    };
    versions.set(name, { name }).set(renamed, moved);
    return true;
  };
  return unclear.flatMap((each) => (isFollowed(each) ? [] : each.name));
}

async function renamesIn({ git }: Objects, { from, to }: Change): Promise<Map<string, string>> {
  const find = (option: string): Promise<string[]> =>
    git.records('diff-tree', '-r', '-z', '--name-status', '--diff-filter=R', option, from, to);
  // Comparing for likeness reads files that aren't stored: large ones, and those that the checkout has pruned.
  const records = await find('--find-renames').catch(() => find('--find-renames=100%'));
  const renames = new Map<string, string>();
  for (let at = 0; at < records.length; at += 3) renames.set(records[at + 1] ?? '', records[at + 2] ?? '');
  return renames;
}

async function mergeVersions(
  objects: Objects,
  { base, ours, theirs }: Versions,
): Promise<Entry | undefined | 'conflict'> {
  if (isSame(ours, base) || isSame(ours, theirs)) return theirs;
  if (isSame(theirs, base)) return ours;
  // Both sides have changed a folder, or one has deleted it. Its entries are merged one by one.
  if (![base, ours, theirs].some(hasContent)) return theirs && ours;
  if (!ours || !theirs || ours.kind !== theirs.kind) return 'conflict';
  if (ours.kind === 'folder' || !base) return ours.id === theirs.id ? ours : 'conflict';
  const id = await mergeContent(objects, base, ours, theirs);
  // Each permission bit that the change has flipped is taken from it.
  const flipped = base.kind === ours.kind ? base.mode ^ theirs.mode : 0;
  return id ? { kind: ours.kind, id, mode: (ours.mode & ~flipped) | (theirs.mode & flipped) } : 'conflict';
}

async function mergeContent(objects: Objects, base: Entry, ours: Entry, theirs: Entry): Promise<string | undefined> {
  if (ours.id === base.id || ours.id === theirs.id) return theirs.id;
  if (theirs.id === base.id) return ours.id;
  const ids = [ours.id, base.id, theirs.id];
  const sizes = await objects.sizesOf(ids);
  const isMergeable = ids.every((id) => (sizes.get(id) ?? Number.POSITIVE_INFINITY) <= MAX_MERGED_BYTES);
  if (!isMergeable || base.kind !== 'file' || ours.kind !== 'file') return undefined;
  return objects.withScratch(async (scratch) => {
    await objects.extract(ids, scratch);
    try {
      await objects.ownGit.with({ cwd: scratch }).run('merge-file', '--quiet', '0', '1', '2');
    } catch (error) {
      // Git's exit code is the number of clashes, or 255 for a binary file.
      if (error instanceof GitError && typeof error.code === 'number') return undefined;
      throw error;
    }
    return objects.readFile(join(scratch, '0'), { isStored: true });
  });
}

/** Adds the folders that new entries need and the target has deleted. Gives the names that a file or link is in the way of. */
function addParents(edits: Map<string, Edit>, present: Listing, result: Listing): string[] {
  const conflicts: string[] = [];
  for (const { name } of [...edits.values()].filter(({ after }) => after)) {
    for (const parent of parentsOf(name)) {
      const entry = edits.has(parent) ? edits.get(parent)?.after : present.get(parent);
      if (hasContent(entry)) conflicts.push(parent);
      else if (!entry)
        edits.set(parent, { name: parent, before: present.get(parent), after: result.get(parent) ?? NEW_FOLDER });
    }
  }
  return conflicts;
}
