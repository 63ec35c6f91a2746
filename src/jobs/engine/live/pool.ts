interface Waiter {
  size: number;
  admit: (isAdmitted: boolean) => void;
}

/** A project's worker slots at one depth, first come first served. Each caller passes its own run's limit as `size`. */
export class Pool {
  private busy = 0;
  private readonly waiting = new Set<Waiter>();

  /** Runs `work` in a slot; gives `undefined` if `signal` aborts before one is free. */
  async use<Result>(size: number, signal: AbortSignal, work: () => Promise<Result>): Promise<Result | undefined> {
    return (await this.enter(size, signal)) ? this.runAndRelease(work) : undefined;
  }

  /** Gives a slot to work that is running already, even if none is free. */
  reclaim<Result>(work: () => Promise<Result>): Promise<Result> {
    this.busy += 1;
    return this.runAndRelease(work);
  }

  private async runAndRelease<Result>(work: () => Promise<Result>): Promise<Result> {
    try {
      return await work();
    } finally {
      this.busy -= 1;
      this.admitWaiting();
    }
  }

  private enter(size: number, signal: AbortSignal): Promise<boolean> {
    return new Promise((resolve) => {
      if (signal.aborted) return resolve(false);
      const giveUp = (): void => waiter.admit(false);
      const waiter: Waiter = {
        size,
        admit: (isAdmitted) => {
          this.waiting.delete(waiter);
          signal.removeEventListener('abort', giveUp);
          resolve(isAdmitted);
        },
      };
      signal.addEventListener('abort', giveUp);
      this.waiting.add(waiter);
      this.admitWaiting();
    });
  }

  private admitWaiting(): void {
    for (const waiter of this.waiting) {
      if (this.busy >= waiter.size) continue;
      this.busy += 1;
      waiter.admit(true);
    }
  }
}
