import { chmodSync, renameSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';
import { PRIVATE_FOLDER } from '../../../common/files/private';
import { newId } from '../../../contract/ids';
import { onDisk, parentOf } from '../disk/names';
import type { Pace } from '../disk/pace';
import { hasSameEntries, isUnchanged, type Stamp, stampAt } from '../disk/stamp';
import { stampsIn } from '../disk/walk';
import { isCopyOf, type PlacedFiles } from './placed';
import type { WantedFiles } from './wanted';

/**
 * Removes from a used workspace, and from `placed`, all that is not a true copy of a wanted file. Folders go to
 * `trash`. Only folders in which something was made, deleted or renamed are read: files that were edited in place are
 * known from the last capture.
 */
export async function clearStale(
  top: string,
  placed: PlacedFiles,
  wanted: WantedFiles,
  trash: string,
  pace: Pace,
): Promise<void> {
  const remove = (name: string, { kind }: Stamp): void => {
    placed.delete(name);
    if (kind === 'folder') renameSync(onDisk(top, name), join(trash, newId()));
    else unlinkSync(onDisk(top, name));
  };
  const confirmed = new Set<string>();
  const reread = (folder: string): void => {
    for (const [name, stamp] of stampsIn(top, folder)) {
      if (stamp.kind === 'folder') makeWritable(onDisk(top, name), stamp);
      const before = placed.get(name);
      if (stamp.kind === 'folder' ? before?.kind === 'folder' : isUnchanged(before, stamp)) confirmed.add(name);
      else remove(name, stamp);
    }
  };
  const untouched = new Set<string>();
  const checkFolder = (name: string, before: Stamp, stamp = stampAt(onDisk(top, name)) as Stamp): void => {
    makeWritable(onDisk(top, name), stamp);
    if (wanted.get(name)?.kind !== 'folder') remove(name, stamp);
    else if (hasSameEntries(before, stamp)) untouched.add(name);
    else reread(name);
  };
  reread('');
  // A folder comes before its entries, so this never follows a link that has taken a folder's place.
  for (const [name, before] of placed) {
    if (pace.isDue) await pace.rest();
    if (!untouched.has(parentOf(name)) && !confirmed.has(name)) placed.delete(name);
    else if (before.kind === 'folder') checkFolder(name, before);
    else if (!isCopyOf(before, wanted.get(name))) remove(name, before);
  }
}

function makeWritable(folder: string | Buffer, { mode }: Stamp): void {
  if ((mode & PRIVATE_FOLDER) !== PRIVATE_FOLDER) chmodSync(folder, mode | PRIVATE_FOLDER);
}
