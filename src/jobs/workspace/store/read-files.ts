import { type PathLike, readlinkSync } from 'node:fs';
import { codeOf, messageOf, UserError } from '../../../common/errors';
import { onDisk, readable } from '../disk/names';
import type { Pace } from '../disk/pace';
import { isSmallFile } from '../disk/small-files';
import type { Identified } from '../disk/stamp';
import { identified, type Stamp, untilClockTicks } from '../disk/stamp';
import { forEachSmallFile } from '../disk/threads';
import type { Stamps } from '../disk/walk';
import type { Entry } from './listing';
import type { Objects } from './objects';

/** A live file, link or folder that has been read. */
export type ReadEntry = Entry & Identified;

export interface ReadOptions {
  pace: Pace;
  /** Whether a file's content must be in the store afterwards, if the checkout's own objects lack it. */
  isStored(name: string, stamp: Stamp): boolean;
  /** Turns a link's target on the disk into the one to record. */
  recordedTarget?(target: string): string;
  /** Whether to pass over a file that may not be read. */
  skipsUnreadable?: boolean;
}

/** Reads live files below `top`. Sockets and the like are left out, and so is a file that has gone meanwhile. */
export async function readFiles(
  objects: Objects,
  top: string,
  stamps: Stamps,
  options: ReadOptions,
): Promise<Map<string, ReadEntry>> {
  const { pace, isStored, recordedTarget = (target) => target, skipsUnreadable } = options;
  const entries = new Map<string, ReadEntry>();
  const idOf = (path: PathLike, kind: Entry['kind'], isStoredNow: boolean): string | Promise<string> => {
    if (kind === 'file') return objects.readFile(path, { isStored: isStoredNow });
    return kind === 'link'
      ? objects.add('blob', Buffer.from(recordedTarget(readlinkSync(path, 'latin1')), 'latin1'))
      : '';
  };
  const read = async (name: string, stamp: Stamp, isStoredNow: boolean): Promise<void> => {
    const { kind } = stamp;
    if (kind === 'other') return;
    if (pace.isDue) await pace.rest();
    try {
      const id = await idOf(onDisk(top, name), kind, isStoredNow);
      entries.set(name, identified(stamp, id) as ReadEntry);
    } catch (error) {
      entries.delete(name);
      const isLeftOut = codeOf(error) === 'ENOENT' || (codeOf(error) === 'EACCES' && skipsUnreadable);
      if (!isLeftOut) throw new UserError(`${readable(name)}: ${messageOf(error)}`);
    }
  };
  await untilClockTicks(stamps.values());
  const small = [...stamps].filter(([, stamp]) => isSmallFile(stamp));
  const ids = await forEachSmallFile(
    'hash',
    small.map(([name]) => [top, name, objects.format]),
    pace,
  );
  for (const [position, [name, stamp]] of small.entries()) {
    if (ids[position]) entries.set(name, identified(stamp, ids[position]) as ReadEntry);
  }
  for (const [name, stamp] of stamps) if (!entries.has(name)) await read(name, stamp, false);
  const needed = [...entries].filter(([name, entry]) => entry.kind === 'file' && isStored(name, entry));
  const missing = await objects.missingAmong(needed.map(([, { id }]) => id));
  for (const [name, entry] of needed) if (missing.has(entry.id)) await read(name, entry, true);
  return entries;
}
