import { parentOf, parentsOf } from '../disk/names';

/** A file, link or folder in a snapshot. */
export interface Entry {
  kind: 'file' | 'link' | 'folder';
  /** All its permission bits, where git knows only whether a file is executable. */
  mode: number;
  /** Git's id of a file's very bytes, or of a link's target. Empty for a folder. */
  id: string;
}

/** A whole tree of files, by name. */
export type Listing = ReadonlyMap<string, Entry>;

/** How one name differs between two listings. A rename is a deletion and an addition. */
export interface Edit {
  name: string;
  before?: Entry;
  after?: Entry;
}

export function isSame(one: Entry | undefined, other: Entry | undefined): boolean {
  return one === other || (one?.id === other?.id && one?.mode === other?.mode && one?.kind === other?.kind);
}

/** Whether an entry is a file or a link. */
export function hasContent(entry: Pick<Entry, 'kind'> | undefined): boolean {
  return entry !== undefined && entry.kind !== 'folder';
}

/** The edits that lead from one listing to another, with each folder before its entries. */
export function editsBetween(from: Listing, to: Listing): Edit[] {
  if (from === to) return [];
  const edits: Edit[] = [];
  for (const [name, after] of to) {
    const before = from.get(name);
    if (!isSame(before, after)) edits.push({ name, before, after });
  }
  const hasDeletions = from.size + edits.filter(({ before }) => !before).length > to.size;
  for (const [name, before] of hasDeletions ? from : []) if (!to.has(name)) edits.push({ name, before });
  return inOrder(edits);
}

export function inOrder(edits: Edit[]): Edit[] {
  return edits.sort((a, b) => (a.name < b.name ? -1 : 1));
}

/**
 * A listing after some edits. A folder that still has entries is not deleted; if a file is to take its place, that
 * name is a conflict.
 */
export function withEdits(listing: Listing, edits: Edit[]): { listing: Listing; conflicts: string[] } {
  const edited = new Map(listing);
  for (const { name, after } of edits) {
    if (after) edited.set(name, after);
    else edited.delete(name);
  }
  const removed = new Map(
    edits
      .filter(({ before, after }) => before?.kind === 'folder' && after?.kind !== 'folder')
      .map((edit) => [edit.name, edit]),
  );
  const inUse =
    removed.size > 0 ? [...edited.keys()].filter((name) => removed.has(parentOf(name))).flatMap(parentsOf) : [];
  const conflicts: string[] = [];
  for (const name of new Set(inUse)) {
    const { before, after } = removed.get(name) ?? {};
    if (after) conflicts.push(name);
    if (before) edited.set(name, before);
  }
  return { listing: edited, conflicts };
}

/** The names to show for some edits. A folder is named, with a slash, only where no edit inside it explains its own. */
export function namesToShow(edits: Edit[]): string[] {
  const parents = new Set(edits.map(({ name }) => parentOf(name)));
  return edits.flatMap(({ name, before, after }) => {
    if (hasContent(before) || hasContent(after)) return name;
    return parents.has(name) && !(before && after) ? [] : `${name}/`;
  });
}
