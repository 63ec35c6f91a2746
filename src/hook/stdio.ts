import { readSync, writeSync } from 'node:fs';
import { codeOf } from '../errors';
import type { HostName } from '../hosts/hook-adapters';
import { MAX_PAYLOAD_BYTES, runHook } from './run-hook';

const CHUNK_BYTES = 64 * 1024;
const EMPTY_PIPE_WAIT_MS = 1;

/** Answers one call on standard input and output. It avoids Node's streams, which take milliseconds to load. */
export async function answerOnStdio(host: HostName): Promise<void> {
  const reply = await runHook({ host, payload: readInput(), env: process.env, cwd: '.' });
  if (reply) writeSync(1, `${reply}\n`);
}

// Input past the limit is read and dropped: a host whose write fails may take that for a crash.
function readInput(): Buffer {
  const chunks: Buffer[] = [];
  const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
  for (let total = 0, size = readChunk(chunk); size > 0 && total < 4 * MAX_PAYLOAD_BYTES; size = readChunk(chunk)) {
    if (total <= MAX_PAYLOAD_BYTES) chunks.push(Buffer.from(chunk.subarray(0, size)));
    total += size;
  }
  return Buffer.concat(chunks);
}

function readChunk(chunk: Buffer): number {
  for (;;) {
    try {
      return readSync(0, chunk);
    } catch (error) {
      if (codeOf(error) !== 'EAGAIN') return 0;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, EMPTY_PIPE_WAIT_MS);
    }
  }
}
