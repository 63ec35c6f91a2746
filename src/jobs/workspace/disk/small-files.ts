// The work on each small file of a checkout. A first job does it for all of them, so it can run on other threads.

import { createHash } from 'node:crypto';
import { closeSync, futimesSync, openSync, readSync, writeFileSync } from 'node:fs';
import { codeOf } from '../../../common/errors';
import { onDisk } from './names';
import type { Stamp } from './stamp';

/** Up to this size, reading and writing is twice as fast as Node's own copying, and a clone would save little. */
const SMALL_FILE_BYTES = 256 * 1024;
const buffer = Buffer.allocUnsafeSlow(SMALL_FILE_BYTES);

export function isSmallFile({ kind, size }: Stamp): boolean {
  return kind === 'file' && size < SMALL_FILE_BYTES;
}

/** Whether an error says that a file has gone, has become something else, or may not be read. */
export function isUnavailable(error: unknown): boolean {
  return ['ENOENT', 'ENOTDIR', 'EISDIR', 'EINVAL', 'EACCES'].includes(codeOf(error) ?? '');
}

export const SMALL_FILE_WORK = {
  /** Gives git's id of the file's bytes, or nothing if the file is unavailable. */
  hash(top: string, name: string, format: string): string {
    const content = read(onDisk(top, name));
    return content ? createHash(format).update(`blob ${content.length}\0`).update(content).digest('hex') : '';
  },

  /** Copies the file with its time, which build tools and git go by. Says whether it was available. */
  copy(from: string, to: string, name: string, mode: number, modifiedAt: number): boolean {
    const content = read(onDisk(from, name));
    if (!content) return false;
    withFile(openSync(onDisk(to, name), 'wx', mode), (copy) => {
      writeFileSync(copy, content);
      futimesSync(copy, modifiedAt / 1000, modifiedAt / 1000);
    });
    return true;
  },
};

function read(path: string | Buffer): Buffer | undefined {
  try {
    return buffer.subarray(
      0,
      withFile(openSync(path, 'r'), (file) => readSync(file, buffer)),
    );
  } catch (error) {
    if (isUnavailable(error)) return undefined;
    throw error;
  }
}

function withFile<Result>(descriptor: number, work: (descriptor: number) => Result): Result {
  try {
    return work(descriptor);
  } finally {
    closeSync(descriptor);
  }
}
