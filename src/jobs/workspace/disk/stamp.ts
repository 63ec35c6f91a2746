import { lstatSync, type PathLike, type Stats } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { codeOf } from '../../../common/errors';

export const PERMISSION_BITS = 0o7777;
/** How long a file system's clock may stand still. Most tick every few milliseconds, and FAT every two seconds. */
const TICK_MS = { fine: 12, coarse: 2000 };

/** What the file system says about a path. While this stays the same, so does the content. */
export interface Stamp {
  /** `other` is a socket, a pipe or a device. */
  kind: 'file' | 'link' | 'folder' | 'other';
  mode: number;
  size: number;
  inode: number;
  modifiedAt: number;
  /** Unlike `modifiedAt`, no program can set this back. */
  changedAt: number;
  createdAt: number;
}

/** The stamp of what is at a path, without following a link there. */
export function stampAt(path: PathLike): Stamp | undefined {
  try {
    const stats = lstatSync(path, { throwIfNoEntry: false });
    return stats && stampOf(stats);
  } catch (error) {
    if (codeOf(error) === 'ENOTDIR' || codeOf(error) === 'EACCES') return undefined;
    throw error;
  }
}

function stampOf(stats: Stats): Stamp {
  const kind = stats.isFile() ? 'file' : stats.isDirectory() ? 'folder' : stats.isSymbolicLink() ? 'link' : 'other';
  // A link's own mode means nothing, and differs between systems.
  const mode = kind === 'link' ? 0 : stats.mode & PERMISSION_BITS;
  const { size, ino: inode, mtimeMs: modifiedAt, ctimeMs: changedAt, birthtimeMs: createdAt } = stats;
  return { kind, mode, size, inode, modifiedAt, changedAt, createdAt };
}

/** Whether nothing has happened to a path between two stamps. A folder's entries have stamps of their own. */
export function isUnchanged(before: Stamp | undefined, after: Stamp | undefined): boolean {
  if (!before || !after || before.kind !== after.kind || before.mode !== after.mode) return false;
  if (before.kind === 'folder') return true;
  return (
    before.changedAt === after.changedAt &&
    before.modifiedAt === after.modifiedAt &&
    before.size === after.size &&
    before.inode === after.inode
  );
}

/** Whether nothing was made, deleted or renamed in a folder between two stamps. */
export function hasSameEntries(before: Stamp | undefined, after: Stamp): boolean {
  return before?.changedAt === after.changedAt && before.inode === after.inode;
}

/**
 * Waits until the file system's clock has moved on from the latest of these stamps. A write within the same tick
 * would leave a stamp as it is, so content is read only after this.
 */
export async function untilClockTicks(stamps: Iterable<Stamp>): Promise<void> {
  let latest = 0;
  for (const { changedAt } of stamps) latest = Math.max(latest, changedAt);
  const tick = latest % 1000 === 0 ? TICK_MS.coarse : TICK_MS.fine;
  const wait = Math.min(tick, latest + tick - Date.now());
  if (wait > 0) await delay(wait);
}

/** A file's stamp, with text that identifies its content. */
export type Identified = Stamp & { id: string };

/** Naming each field is several times faster than spreading them. */
export function identified(
  { kind, mode, size, inode, modifiedAt, changedAt, createdAt }: Stamp,
  id: string,
): Identified {
  return { kind, mode, size, inode, modifiedAt, changedAt, createdAt, id };
}
