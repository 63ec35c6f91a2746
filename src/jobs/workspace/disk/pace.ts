import { setImmediate as nextTurn } from 'node:timers/promises';

const SLICE_MS = 15;

/**
 * Lets a long loop use Node's synchronous file calls, which are several times faster than the others, and still leaves
 * the coordinator time to answer requests.
 */
export class Pace {
  private sliceStart = performance.now();

  constructor(readonly signal?: AbortSignal) {}

  /** Whether the loop should call `rest`. */
  get isDue(): boolean {
    return performance.now() - this.sliceStart > SLICE_MS;
  }

  /** Lets other work run. Throws if the signal has aborted. */
  async rest(): Promise<void> {
    await nextTurn();
    this.signal?.throwIfAborted();
    this.sliceStart = performance.now();
  }
}
