/** Monotonic time in milliseconds. Tests supply their own. */
export interface Clock {
  now(): number;
  /** Calls `callback` after `ms`. Returns a function that cancels the timer. */
  after(ms: number, callback: () => void): () => void;
}

// Node fires a longer timer at once. Every run's deadline is shorter than this.
const LONGEST_TIMER_MS = 2 ** 31 - 1;

export const systemClock: Clock = {
  now: () => performance.now(),
  after(ms, callback) {
    const timer = setTimeout(callback, Math.min(ms, LONGEST_TIMER_MS));
    return () => clearTimeout(timer);
  },
};

/** Waits for `ms`, or less if `signal` aborts. */
export function pause(clock: Clock, ms: number, signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    if (signal.aborted) return resolve();
    const finish = (): void => {
      cancel();
      signal.removeEventListener('abort', finish);
      resolve();
    };
    const cancel = clock.after(ms, finish);
    signal.addEventListener('abort', finish);
  });
}

/** A timeout that can be paused. It starts out paused. */
export class Countdown {
  private running?: { since: number; cancel: () => void };

  constructor(
    private readonly clock: Clock,
    private leftMs: number,
    private readonly callback: () => void,
  ) {}

  run(): void {
    this.running ??= { since: this.clock.now(), cancel: this.clock.after(this.leftMs, this.callback) };
  }

  stop(): void {
    if (!this.running) return;
    this.running.cancel();
    this.leftMs = Math.max(0, this.leftMs - (this.clock.now() - this.running.since));
    this.running = undefined;
  }
}
