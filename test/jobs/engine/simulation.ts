// The real engine and ledger, with a clock that the test moves and workers that the test plays.
import { join } from 'node:path';
import { submissionSchema } from '../../../src/contract/submission';
import { submit } from '../../../src/jobs/engine/intake';
import { recover } from '../../../src/jobs/engine/recovery/recovery';
import { Engine } from '../../../src/jobs/engine/run/engine';
import { Ledger } from '../../../src/jobs/ledger/ledger';
import { resultsOf } from '../../../src/server/api/routes/views';
import type { Scratch } from '../../support/scratch';

/** Lets everything happen that needs no time to pass. */
export const settle = () => new Promise((resolve) => setImmediate(resolve));

export class Simulation {
  now = 0;
  /** Every attempt that was dispatched, in order. */
  readonly workers = [];
  readonly ledger: Ledger;
  engine: Engine;
  private timers = new Set<{ at: number; ring: () => void }>();

  constructor(
    private readonly person: Scratch,
    name = 'jobs.db',
    /** Whether workers are on other machines, so that a restart dispatches their attempts again. */
    private readonly isRemote = false,
  ) {
    this.ledger = new Ledger(join(person.home, name));
    this.engine = this.newEngine();
  }

  /** Submits a job in workspaces, unless `config` says otherwise. */
  async submit(tasks: object[] | undefined, config = {}, { submitter = undefined, request = 'the root request' } = {}) {
    const submission = submissionSchema.parse({ request, tasks, config });
    const id = await submit(this.engine, submission, { cwd: this.person.project, env: this.person.env }, { submitter });
    await settle();
    return id;
  }

  /** Submits a job as a running worker. */
  submitAs(worker, tasks: object[], config = {}) {
    return this.submit(tasks, config, { submitter: this.attemptOf(worker), request: `a child of ${worker.spec.id}` });
  }

  attemptOf(worker) {
    return this.engine.attempts.get(worker.spec.token);
  }

  get running() {
    return this.workers.filter((worker) => !worker.hasEnded);
  }

  /** Ends the oldest running worker. */
  async end(outcome: object | string) {
    await this.running[0].end(outcome);
  }

  async advance(seconds: number) {
    const until = this.now + seconds * 1000;
    for (;;) {
      const [next] = [...this.timers].filter(({ at }) => at <= until).sort((a, b) => a.at - b.at);
      if (!next) break;
      this.timers.delete(next);
      this.now = next.at;
      next.ring();
      await settle();
    }
    this.now = until;
  }

  cancel(id: string) {
    this.engine.jobs.get(id)?.stop({ code: 'cancelled' });
    return settle();
  }

  /** The coordinator dies with its workers and timers, and another takes over the ledger. */
  async restart() {
    for (const worker of this.workers) worker.hasEnded = true;
    this.timers = new Set();
    this.engine = this.newEngine();
    await recover(this.engine, this.person.env, async () => ({}));
  }

  results(id: string) {
    return resultsOf(this.engine, this.ledger.job(id));
  }

  private newEngine() {
    const after = (ms: number, ring: () => void) => {
      const timer = { at: this.now + ms, ring };
      this.timers.add(timer);
      return () => this.timers.delete(timer);
    };
    // Commits are names here, and a result named "clash" merges with nothing.
    const store = {
      snapshot: async () => 'base',
      merge: async (_onto, { to }) => (to === 'clash' ? { conflicts: ['a.txt'] } : { commit: to }),
      changedFiles: async () => [],
    };
    return new Engine({
      stateFolder: this.person.state,
      ledger: this.ledger,
      remote: this.isRemote ? { tokenOf: (marker) => marker } : undefined,
      clock: { now: () => this.now, after },
      random: () => 0.5,
      storeOf: () => store,
      appendLog: () => undefined,
      onFatal: (error) => Promise.reject(error),
      dispatcher: { dispatch: (spec, context) => this.dispatch(spec, context) },
    });
  }

  private dispatch(spec, { signal, report, saveUsage }) {
    const outcome = new Promise((resolve) => {
      const worker = {
        spec,
        signal,
        report,
        saveUsage,
        startedAt: this.now,
        startedAfterStop: this.engine.jobs.get(spec.jobId)?.stops.length > 0,
        hasEnded: false,
        end(ending) {
          worker.hasEnded = true;
          resolve({ output: '', ...(typeof ending === 'string' ? { code: ending } : ending) });
          return settle();
        },
      };
      this.workers.push(worker);
    });
    report({ type: 'started' });
    return { outcome, snapshot: async () => 'base', absorb: async () => [] };
  }
}
