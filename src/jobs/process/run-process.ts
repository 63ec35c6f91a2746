import { once } from 'node:events';
import type { Readable } from 'node:stream';
import { setTimeout as delay } from 'node:timers/promises';
import { execa } from 'execa';
import type { Environment } from '../../common/environment';
import { endTree } from './end-tree';
import { readProcesses } from './table';
import type { Watchdog } from './watchdog';

// How long to wait for the last output. A process that we could not find may keep the pipes open for ever.
const DRAIN_MS = 250;
// How much output is still read after a stop: enough for a final message, but not for a flood.
const MAX_BYTES_AFTER_STOP = 256 * 1024;

export interface ProcessRequest {
  program: string;
  args: string[];
  cwd: string;
  env: Environment;
  input?: string;
  umask?: number;
  marker: string;
  signal: AbortSignal;
  watchdog: Watchdog;
  listen(stdout: Readable, stderr: Readable): void;
}

export interface Exit {
  exitCode?: number;
  signal?: string;
  /** The commands that were still running when the program exited, and that we then ended. */
  leftRunning?: string[];
  /** Why the program could not be started. */
  startFault?: { code?: string; message: string };
}

/** Runs a program until it exits or `signal` aborts, and then ends everything that it started. */
export async function runProcess(request: ProcessRequest): Promise<Exit> {
  const { program, args, cwd, env, input = '', marker, signal, watchdog } = request;
  if (signal.aborted) return {};
  watchdog.watch({ marker });
  const options = { cwd, env, extendEnv: false, input, detached: true, buffer: false, reject: false } as const;
  const subprocess = withUmask(request.umask, () => execa(program, args, options));
  const { pid, stdout, stderr } = subprocess;
  if (pid === undefined) {
    watchdog.forget(marker);
    const { code, originalMessage = '' } = await subprocess;
    return { startFault: { code, message: originalMessage } };
  }
  const exited = once(subprocess, 'exit');
  const start = readProcesses(pid)[0]?.start;
  const tree = { marker, leader: start === undefined ? undefined : { pid, start } };
  watchdog.watch(tree);
  request.listen(stdout, stderr);
  for (const stream of [stdout, stderr]) dropFloodAfterStop(stream, signal);

  await Promise.race([exited, once(signal, 'abort')]);
  const wasStopped = signal.aborted;
  const ended = await endTree(tree);
  watchdog.forget(marker);
  await Promise.race([subprocess, delay(DRAIN_MS, undefined, { ref: false })]);
  for (const stream of [stdout, stderr]) stream.destroy();
  return {
    exitCode: subprocess.exitCode ?? undefined,
    signal: subprocess.signalCode ?? undefined,
    leftRunning: wasStopped ? [] : ended,
  };
}

// Node has no option for a child's umask: the child inherits the one that this process has when it is started.
function withUmask<Started>(umask: number | undefined, start: () => Started): Started {
  if (umask === undefined) return start();
  const own = process.umask(umask);
  try {
    return start();
  } finally {
    process.umask(own);
  }
}

function dropFloodAfterStop(stream: Readable, signal: AbortSignal): void {
  let bytes = 0;
  stream.on('data', (chunk: Buffer | string) => {
    if (signal.aborted) bytes += chunk.length;
    if (bytes > MAX_BYTES_AFTER_STOP) stream.destroy();
  });
}
