import { readSync, writeSync } from 'node:fs';
import { codeOf } from '../common/errors';
import type { HostName } from '../config/hosts';
import type { HookEvent } from '../hosts/shared/types';
import { MAX_PAYLOAD_BYTES, runHook } from './call/run-hook';

// Memory costs nothing until it is written to, so the buffer grows in few steps: to 2 MiB, then 64.
const FIRST_BUFFER_BYTES = 64 * 1024;
const BUFFER_GROWTH = 32;
const EMPTY_PIPE_WAIT_MS = 1;
// The launcher passes what it has read on standard input, and the host's own stream here.
const REST_OF_INPUT = 3;

/**
 * Answers one call on standard input and output, and gives its event if the project is enabled. It avoids Node's
 * streams, which take milliseconds to load.
 */
export async function answerOnStdio(host: HostName, launcherId?: string): Promise<HookEvent | undefined> {
  const id = launcherId ?? `${process.pid}-${Date.now()}`;
  const payload = readInput(launcherId === undefined ? [0] : [0, REST_OF_INPUT]);
  let enabledEvent: HookEvent | undefined;
  const onEnabled = (event: HookEvent): void => {
    enabledEvent = event;
  };
  const reply = await runHook({ host, payload, env: process.env, cwd: '.', id, onEnabled });
  if (reply) writeSync(1, `${reply}\n`);
  return enabledEvent;
}

// Input past the limit is read and dropped: a host whose write fails may take that for a crash.
function readInput(descriptors: number[]): Buffer {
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
