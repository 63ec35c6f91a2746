import { readSync } from 'node:fs';
import { codeOf } from '../common/errors';
import { MAX_PAYLOAD_BYTES } from './call/read-call';

// Memory is free until it is written to, so the buffer grows in two large steps: to 2 MiB, then to 64 MiB.
const FIRST_BUFFER_BYTES = 64 * 1024;
const BUFFER_GROWTH = 32;
const EMPTY_PIPE_WAIT_MS = 1;

/**
 * Reads each descriptor to its end, without Node's streams, which take milliseconds to load. Input past the limit is
 * read and dropped, because a host whose write fails may conclude that the hook crashed.
 */
export function readInput(descriptors: number[]): Buffer {
  let buffer = Buffer.allocUnsafeSlow(FIRST_BUFFER_BYTES);
  let total = 0;
  for (let descriptor = descriptors.shift(); descriptor !== undefined && total < 4 * MAX_PAYLOAD_BYTES; ) {
    if (total === buffer.length && total <= MAX_PAYLOAD_BYTES) {
      const larger = Buffer.allocUnsafeSlow(total * BUFFER_GROWTH);
      buffer.copy(larger);
      buffer = larger;
    }
    const size = readAt(descriptor, buffer, Math.min(total, MAX_PAYLOAD_BYTES + 1));
    if (size === 0) descriptor = descriptors.shift();
    total += size;
  }
  return buffer.subarray(0, Math.min(total, MAX_PAYLOAD_BYTES + 1));
}

function readAt(descriptor: number, buffer: Buffer, offset: number): number {
  for (;;) {
    try {
      return readSync(descriptor, buffer, offset, buffer.length - offset, null);
    } catch (error) {
      if (codeOf(error) !== 'EAGAIN') return 0;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, EMPTY_PIPE_WAIT_MS);
    }
  }
}
