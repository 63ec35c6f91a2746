// Git's index says for each file what the file system said when git last read it. In a copy none of that holds, and
// git would read every file again, which takes seconds. The format is in `git help gitformat-index`.
import { createHash } from 'node:crypto';
import type { Stamp } from '../disk/stamp';

const HEADER = { version: 4, count: 8, length: 12 };
/** Where each field of an entry starts. The flags follow the object's id, and the name follows the flags. */
const FIELD = { changedAt: 0, modifiedAt: 8, inode: 20, owner: 28, group: 32, size: 36, id: 40 };
const FLAG = { assumeUnchanged: 0x8000, hasMoreFlags: 0x4000 };
const [OWNER = 0, GROUP = 0] = [process.getuid?.(), process.getgid?.()];
const FLAGS_BYTES = 2;
const ALIGNMENT = 8;
const VERSION_WITH_SHORTENED_NAMES = 4;

/** A file of the checkout and its copy. A link that had to be rewritten is one that git should take as unchanged. */
export type Copy = { original: Stamp; copy: Stamp } | 'rewritten' | undefined;

/** Changes an index so that it says of each copy what it said of the original. */
export function adoptCopies(index: Buffer, objectFormat: string, copyOf: (name: string) => Copy): Buffer {
  const idBytes = createHash(objectFormat).digest().length;
  forEachEntry(index, idBytes, (name, start) => {
    const file = copyOf(name);
    const flags = start + FIELD.id + idBytes;
    if (file === 'rewritten') index.writeUInt16BE(index.readUInt16BE(flags) | FLAG.assumeUnchanged, flags);
    else if (file && describes(index, start, file.original)) describe(index, start, file.copy);
  });
  const end = index.length - idBytes;
  createHash(objectFormat).update(index.subarray(0, end)).digest().copy(index, end);
  return index;
}

function forEachEntry(index: Buffer, idBytes: number, visit: (name: string, start: number) => void): void {
  const shortensNames = index.readUInt32BE(HEADER.version) === VERSION_WITH_SHORTENED_NAMES;
  let [start, name] = [HEADER.length, ''];
  for (let left = index.readUInt32BE(HEADER.count); left > 0; left--) {
    let position = start + FIELD.id + idBytes;
    position += index.readUInt16BE(position) & FLAG.hasMoreFlags ? 2 * FLAGS_BYTES : FLAGS_BYTES;
    let dropped = name.length;
    if (shortensNames) [dropped, position] = readNumber(index, position);
    const end = index.indexOf(0, position);
    name = name.slice(0, name.length - dropped) + index.toString('latin1', position, end);
    visit(name, start);
    start = shortensNames ? end + 1 : start + Math.ceil((end + 1 - start) / ALIGNMENT) * ALIGNMENT;
  }
}

/** Reads a number in git's encoding of seven bits to a byte, and gives the position after it too. */
function readNumber(index: Buffer, position: number, before = -1): [number, number] {
  const byte = index.readUInt8(position);
  const value = (before + 1) * 0x80 + (byte % 0x80);
  return byte < 0x80 ? [value, position + 1] : readNumber(index, position + 1, value);
}

function describes(index: Buffer, start: number, { changedAt, modifiedAt, inode, size }: Stamp): boolean {
  const has = (field: number, value: number): boolean => index.readUInt32BE(start + field) === value >>> 0;
  return (
    has(FIELD.changedAt, changedAt / 1000) &&
    has(FIELD.modifiedAt, modifiedAt / 1000) &&
    has(FIELD.inode, inode) &&
    has(FIELD.size, size)
  );
}

// The size and the time of the last edit are the original's already.
function describe(index: Buffer, start: number, { changedAt, inode }: Stamp): void {
  index.writeUInt32BE((changedAt / 1000) >>> 0, start + FIELD.changedAt);
  index.writeUInt32BE(inode >>> 0, start + FIELD.inode);
  index.writeUInt32BE(OWNER, start + FIELD.owner);
  index.writeUInt32BE(GROUP, start + FIELD.group);
}
