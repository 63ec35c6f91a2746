import { chownSync, lstatSync, mkdirSync, readFileSync, symlinkSync, unlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf, UserError } from '../../../common/errors';
import { PRIVATE_FOLDER } from '../../../common/files/private';
import type { Applied, Change, Commit } from '../../../contract/changes';
import { onDisk, parentOf, parentsOf, readableNames } from '../disk/names';
import { Pace } from '../disk/pace';
import { stampAt } from '../disk/stamp';
import { entriesOf, type Stamps } from '../disk/walk';
import { type Edit, type Entry, hasContent, namesToShow } from '../store/listing';
import { type Incoming, mergeEdits } from '../store/merge';
import type { Objects } from '../store/objects';
import { type ReadEntry, readFiles } from '../store/read-files';
import type { SnapshotStore } from '../store/store';
import type { Journal } from './journal';
import { changeMode, type Step, swap } from './swap';

/** Live files that a change is merged into: the person's checkout, or a workspace. */
export interface Destination {
  top: string;
  /** Where new files wait. It is on the same file system, since only there is a rename atomic. */
  staging: string;
  journal: Journal;
  /** All its files as a commit. That is needed only to follow a rename. */
  commit(): Promise<Commit>;
  /** How a link's target differs on the disk from what is recorded. */
  links?: { onDisk(name: string, target: string): string; recorded(target: string): string };
  /** Called once every file is in place, with the change that was really made. Until it returns, a kill undoes it all. */
  record?(made: Change | undefined): void;
}

/** Merges a change into live files, wholly or not at all. It reads only the files that the change touches. */
export function applyChange(store: SnapshotStore, incoming: Incoming, destination: Destination): Promise<Applied> {
  return store.writing(async () => {
    const present = new Map<string, ReadEntry>();
    const read = async (names: string[]): Promise<typeof present> => {
      for (const [name, entry] of await readLive(store.objects, incoming, destination, names)) present.set(name, entry);
      return present;
    };
    const merged = await mergeEdits(store.objects, incoming, { read, commit: destination.commit });
    if ('conflicts' in merged) return { conflicts: readableNames(merged.conflicts) };
    const { edits } = merged;
    if (edits.length === 0) {
      destination.record?.(undefined);
      return { files: [] };
    }
    const made = destination.record && (await storeAsChange(store, edits, present));
    const blocked = await write(store.objects, edits, present, destination, () => destination.record?.(made));
    return blocked === undefined
      ? { files: readableNames(namesToShow(edits)) }
      : { conflicts: readableNames([blocked]) };
  });
}

/** Reads names and the folders above them. On a disk that ignores case, a name counts only as it is spelt there. */
function readLive(
  objects: Objects,
  { edits }: Incoming,
  { top, links }: Destination,
  names: string[],
): Promise<Map<string, ReadEntry>> {
  const stamps: Stamps = new Map();
  const spellings = new Map<string, Set<string>>();
  for (const name of new Set(names.flatMap((each) => [...parentsOf(each), each]))) {
    const parent = parentOf(name);
    if (parent !== '' && stamps.get(parent)?.kind !== 'folder') continue;
    const siblings = spellings.get(parent) ?? new Set(entriesOf(top, parent));
    spellings.set(parent, siblings);
    const stamp = siblings.has(name.slice(name.lastIndexOf('/') + 1)) && stampAt(onDisk(top, name));
    if (stamp) stamps.set(name, stamp);
  }
  // A file where the change adds one is never replaced. It may be ignored and secret, so it isn't stored.
  const added = new Set(edits.filter(({ before }) => !before).map(({ name }) => name));
  return readFiles(objects, top, stamps, {
    pace: new Pace(),
    isStored: (name) => !added.has(name),
    recordedTarget: links?.recorded,
  });
}

/** Stores edits as two commits that hold nothing else. Applying them the other way round takes the edits back. */
async function storeAsChange(store: SnapshotStore, edits: Edit[], present: Map<string, Entry>): Promise<Change> {
  await store.keep(edits);
  const commitOf = (side: 'before' | 'after'): Commit => {
    const listing = new Map([...present].filter(([, { kind }]) => kind === 'folder'));
    for (const { name, [side]: entry } of edits) {
      if (entry) listing.set(name, entry);
      else listing.delete(name);
    }
    return store.write({ listing, origin: {} });
  };
  return { from: commitOf('before'), to: commitOf('after') };
}

/** Makes the edits and calls `record`, or else makes none and gives the name that was in the way. */
async function write(
  objects: Objects,
  edits: Edit[],
  present: Map<string, ReadEntry>,
  destination: Destination,
  record: () => void,
): Promise<string | undefined> {
  const { top, staging, journal } = destination;
  let isComplete = false;
  journal.write({ top, staging, steps: [] });
  try {
    const plan = { top, staging, steps: await stage(objects, edits, present, destination) };
    journal.write(plan);
    const blocked = swap(plan);
    if (blocked !== undefined) return blocked;
    record();
    isComplete = true;
    return undefined;
  } catch (error) {
    throw new UserError(`Nothing was applied: ${messageOf(error)}`);
  } finally {
    await journal.settle(isComplete);
  }
}

/** Writes the new files aside, so that a full disk harms nothing, and gives the steps that put them in place. */
async function stage(
  objects: Objects,
  edits: Edit[],
  present: Map<string, ReadEntry>,
  { top, staging, links }: Destination,
): Promise<Step[]> {
  mkdirSync(join(staging, 'old'), { recursive: true, mode: PRIVATE_FOLDER });
  writeFileSync(join(staging, '.gitignore'), '*\n');
  const ids = edits.map(({ after }) => after?.id);
  await objects.extract(ids, join(staging, 'new'));
  return edits.map(({ name, after }, number) => {
    const staged = join(staging, 'new', String(number));
    const before = present.get(name);
    if (after?.kind === 'link') {
      const target = readFileSync(staged, 'latin1');
      unlinkSync(staged);
      symlinkSync(Buffer.from(links?.onDisk(name, target) ?? target, 'latin1'), staged);
    } else if (after?.kind === 'file') {
      if (before?.kind === 'file') keepOwner(onDisk(top, name), staged);
      changeMode(staged, after.mode);
    }
    return { name, before, after: hasContent(after) ? stampAt(staged) : after && { ...after, size: 0, modifiedAt: 0 } };
  });
}

// An edit in place would have kept the file's owner and group, on which others' access may depend.
function keepOwner(original: string | Buffer, staged: string): void {
  try {
    const { uid, gid } = lstatSync(original);
    chownSync(staged, uid, gid);
  } catch {
    // Only root may give a file away.
  }
}
