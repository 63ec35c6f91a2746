// A file that a task moves into an ignored path must go along, or the person's only copy would be deleted.
import { basename } from 'node:path';
import { onDisk } from '../disk/names';
import type { Stamp } from '../disk/stamp';
import type { Stamps } from '../disk/walk';
import type { Listing } from '../store/listing';
import type { Objects } from '../store/objects';

const INSTALLED = /(?:^|\/)(?:node_modules|site-packages|vendor)\//;

interface Task {
  objects: Objects;
  top: string;
  base: Listing;
  /** The workspace's files when the task began, if they are known. */
  stamps?: ReadonlyMap<string, Stamp>;
  /** What it did outside ignored paths. */
  deleted: string[];
  entries: Listing;
}

/** Those of the newly written ignored files that are files of the base: by their inode, their content or their name. */
export async function movedAmong(written: Stamps, task: Task): Promise<Set<string>> {
  const { objects, top, base, stamps, deleted, entries } = task;
  const idsKept = new Set([...entries.values()].map(({ id }) => id));
  const lost = new Map(
    deleted.map((name) => [base.get(name)?.id ?? '', name] as const).filter(([id]) => id && !idsKept.has(id)),
  );
  const moved = new Set<string>();

  // A deleted file's inode is soon used again, but with a later time of creation.
  const identityOf = (stamp?: Stamp): string => `${stamp?.inode} ${stamp?.createdAt}`;
  const replaced = [...deleted, ...entries.keys()].filter((name) => base.has(name));
  const idsByIdentity = new Map(replaced.map((name) => [identityOf(stamps?.get(name)), base.get(name)?.id ?? '']));
  for (const [name, stamp] of written) {
    const id = idsByIdentity.get(identityOf(stamp));
    if (id === undefined) continue;
    moved.add(name);
    lost.delete(id);
  }

  const lostSizes = new Set([...lost.values()].map((name) => stamps?.get(name)?.size));
  for (const [name, { kind, size }] of written) {
    const mayBeCopy = kind === 'file' && size > 0 && (lostSizes.has(size) || lostSizes.has(undefined));
    if (mayBeCopy && lost.delete(await objects.readFile(onDisk(top, name), { isStored: false }))) moved.add(name);
  }
  return new Set([...moved, ...namesakes([...lost.values()], written, entries)]);
}

/** Finds files that were edited and moved. If `a.js` has become `a.ts`, an ignored `a.js` is only a build's output. */
function namesakes(lost: string[], written: Stamps, entries: Listing): string[] {
  const stemOf = (name: string): string => basename(name).replace(/(?<=.)\.[^.]*$/, '');
  const stemsKept = new Set([...entries.keys()].map(stemOf));
  const lostNames = new Set(lost.filter((name) => !stemsKept.has(stemOf(name))).map((name) => basename(name)));
  return [...written.keys()].filter((name) => lostNames.has(basename(name)) && !INSTALLED.test(name));
}
