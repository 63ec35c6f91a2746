/** Monotonic time in milliseconds. Tests supply their own. */
export interface Clock {
  now(): number;
  /** Calls `ring` after `ms`, and gives the function that calls it off. */
  after(ms: number, ring: () => void): () => void;
}

// A longer timer would ring at once. Every run's deadline comes before this.
const LONGEST_TIMER_MS = 2 ** 31 - 1;

export const systemClock: Clock = {
  now: () => performance.now(),
  after(ms, ring) {
    const timer = setTimeout(ring, Math.min(ms, LONGEST_TIMER_MS));
    return () => clearTimeout(timer);
  },
};

/** Waits for `ms`, or less if `signal` aborts. */
export function pause(clock: Clock, ms: number, signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    if (signal.aborted) return resolve();
    const finish = (): void => {
      callOff();
      signal.removeEventListener('abort', finish);
      resolve();
    };
    const callOff = clock.after(ms, finish);
    signal.addEventListener('abort', finish);
  });
}

/** A timeout whose clock can stand still. It starts out stopped. */
export class Countdown {
  private running?: { since: number; callOff: () => void };

  constructor(
    private readonly clock: Clock,
    private leftMs: number,
    private readonly ring: () => void,
  ) {}

  run(): void {
    this.running ??= { since: this.clock.now(), callOff: this.clock.after(this.leftMs, this.ring) };
  }

  stop(): void {
    if (!this.running) return;
    this.running.callOff();
    this.leftMs = Math.max(0, this.leftMs - (this.clock.now() - this.running.since));
    this.running = undefined;
  }
}
