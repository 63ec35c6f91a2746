import type { MessagePort, Worker } from 'node:worker_threads';
import { bundlePath } from '../common/files/package-root';
import type { JobResults } from '../contract/job-schemas';
import { type ClientOptions, RecursiveOrchestratorClient, type SubmitOptions } from './client';
import { OrchestratorError } from './errors';

export type SyncCall =
  { method: 'submitJob'; request: string; options: SubmitOptions } | { method: 'waitForCompletion'; id: string };
export type SyncReply = { value: unknown } | { error: Pick<OrchestratorError, 'code' | 'message' | 'status'> };

export interface ThreadData {
  options: ClientOptions;
  port: MessagePort;
  /** One shared number. The thread sets it to 1 when it has started, and after each reply. */
  replyFlag: Int32Array;
}

const START_MS = 30_000;

// Loaded on first use, so that programs that use only the asynchronous client don't pay for it.
const threads = (): typeof import('node:worker_threads') => process.getBuiltinModule('node:worker_threads');

/** A blocking client for scripts. It runs the asynchronous client on another thread, and waits for each reply. */
export class RecursiveOrchestratorSyncClient {
  readonly #channel = new (threads().MessageChannel)();
  readonly #replyFlag = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
  #thread?: Worker;

  constructor(options: ClientOptions) {
    // Validates the options on this thread, where the caller can catch the error.
    new RecursiveOrchestratorClient(options).close();
    const workerData: ThreadData = { options, port: this.#channel.port2, replyFlag: this.#replyFlag };
    this.#thread = new (threads().Worker)(bundlePath('sync-thread.cjs'), {
      workerData,
      transferList: [workerData.port],
      execArgv: [],
    });
    this.#thread.unref();
    if (Atomics.wait(this.#replyFlag, 0, 0, START_MS) === 'timed-out')
      throw new OrchestratorError('timeout', "the client's thread did not start");
  }

  submitJob(request: string, options: Omit<SubmitOptions, 'signal'> = {}): string {
    return this.#call({ method: 'submitJob', request, options }) as string;
  }

  waitForCompletion(id: string): JobResults {
    return this.#call({ method: 'waitForCompletion', id }) as JobResults;
  }

  close(): void {
    void this.#thread?.terminate();
    this.#thread = undefined;
  }

  [Symbol.dispose](): void {
    this.close();
  }

  #call(call: SyncCall): unknown {
    if (!this.#thread) throw new OrchestratorError('cancelled', 'the client is closed');
    Atomics.store(this.#replyFlag, 0, 0);
    this.#channel.port1.postMessage(call);
    while (Atomics.load(this.#replyFlag, 0) === 0) Atomics.wait(this.#replyFlag, 0, 0);
    const reply: SyncReply = threads().receiveMessageOnPort(this.#channel.port1)?.message;
    if ('error' in reply) throw new OrchestratorError(reply.error.code, reply.error.message, reply.error.status);
    return reply.value;
  }
}
