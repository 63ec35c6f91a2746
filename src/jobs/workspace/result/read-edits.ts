import { onDisk, parentsOf } from '../disk/names';
import type { Pace } from '../disk/pace';
import type { Stamp } from '../disk/stamp';
import { stampAt } from '../disk/stamp';
import type { Stamps } from '../disk/walk';
import { type Edit, inOrder, isSame, type Listing } from '../store/listing';
import type { Objects } from '../store/objects';
import { readFiles } from '../store/read-files';
import { movedAmong } from './moved';
import type { Scan } from './scan';

/** A workspace, and what it held when its task began. */
export interface Start {
  top: string;
  base: Listing;
  /** Unknown after a crash. Then every file is compared with the base. */
  stamps?: ReadonlyMap<string, Stamp>;
  /** Ignored files that belong in the result all the same. */
  included: ReadonlySet<string>;
  recordedTarget(target: string): string;
}

/** What a task has done to its base, with the new content stored. */
export async function readEdits(objects: Objects, start: Start, now: Scan, pace: Pace): Promise<Edit[]> {
  const { top, base, stamps, included, recordedTarget } = start;
  const read = (files: Stamps): Promise<Listing> =>
    readFiles(objects, top, files, { pace, recordedTarget, isStored: () => true });
  const { changed, changedIgnored: written } = now;
  const replacedBySockets = [...changed].flatMap(([name, { kind }]) => (kind === 'other' ? name : []));
  const gone = stamps ? now.gone : [...base.keys()].filter((name) => !changed.has(name));
  const deleted = [...gone, ...replacedBySockets].filter((name) => base.has(name));
  const entries = new Map(await read(changed));

  const moved = await movedAmong(written, { objects, top, base, stamps, deleted, entries });
  const kept = new Map([...written].filter(([name]) => moved.has(name) || included.has(name)));
  for (const [name, entry] of await read(kept)) entries.set(name, entry);

  dropFoldersOfIgnored(entries, base, now);
  const parents = [...new Set([...entries.keys()].flatMap(parentsOf))].filter(
    (name) => !entries.has(name) && base.get(name)?.kind !== 'folder',
  );
  for (const name of parents)
    entries.set(name, { kind: 'folder', id: '', mode: stampAt(onDisk(top, name))?.mode ?? 0o755 });
  const edits = [...entries].map(
    ([name, { kind, mode, id }]): Edit => ({ name, before: base.get(name), after: { kind, mode, id } }),
  );
  const deletions = deleted.map((name) => ({ name, before: base.get(name) }));
  return inOrder([...edits.filter(({ before, after }) => !isSame(before, after)), ...deletions]);
}

/** A new folder that was made only to hold ignored files, such as a tool's cache, is no change. */
function dropFoldersOfIgnored(entries: Map<string, { kind: string }>, base: Listing, { ignoredRoots }: Scan): void {
  for (const name of [...ignoredRoots].flatMap(parentsOf)) if (!base.has(name)) entries.delete(name);
}
