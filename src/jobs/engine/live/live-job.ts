import { setMaxListeners } from 'node:events';
import pLimit from 'p-limit';
import type { Environment } from '../../../common/environment';
import type { Ending } from '../../../contract/codes';
import type { AttemptRecord, JobRecord, Round, TaskRecord } from '../../../contract/records';
import type { Ledger } from '../../ledger/ledger';
import { Budget } from './budget';
import type { Clock } from './clock';
import type { LiveAttempt } from './live-attempt';

/** A running job: its place in the tree, its share of the budget, and any reasons why it must stop. */
export class LiveJob {
  readonly children = new Set<LiveJob>();
  readonly stops: Ending[] = [];
  readonly budget: Budget;
  readonly tasks = new Map<string, TaskRecord>();
  readonly progress = { running: 0, ended: 0, ok: 0 };
  /** Runs merges into the job's `head` one at a time. */
  readonly exclusively = pLimit(1);
  /** Settles once the job's ending is in the ledger. */
  done: Promise<void> = Promise.resolve();
  /** Goes up whenever this job or one below it changes. */
  revision = 0;
  private readonly controller = new AbortController();
  private readonly startedAt: number;
  private readonly secondsBefore: number;

  constructor(
    readonly record: JobRecord,
    readonly env: Environment,
    private readonly clock: Clock,
    readonly parent?: LiveJob,
    /** The attempt whose worker submitted this job, if a worker did. */
    readonly madeBy?: LiveAttempt,
    /** Set after a coordinator's restart: the round that the job continues. */
    readonly round?: Round,
  ) {
    const { usage, terms } = record;
    const usedBefore = round?.usedBefore ?? { ...usage.amounts };
    this.budget = new Budget(terms.budget, usage, usedBefore, (ending) => this.stop(ending), parent?.budget);
    this.startedAt = clock.now() - (round ? Math.max(0, Date.now() - round.since) : 0);
    this.secondsBefore = round?.secondsBefore ?? record.wallSeconds;
    setMaxListeners(0, this.signal);
    parent?.children.add(this);
    for (const ending of parent?.stops ?? []) this.stop(ending);
  }

  get signal(): AbortSignal {
    return this.controller.signal;
  }

  /** This job and those above it, nearest first. */
  get lineage(): LiveJob[] {
    return [this, ...(this.parent?.lineage ?? [])];
  }

  get msToOwnDeadline(): number {
    return this.startedAt + this.record.terms.budget.wall_seconds * 1000 - this.clock.now();
  }

  get msToDeadline(): number {
    return Math.min(...this.lineage.map((job) => job.msToOwnDeadline));
  }

  get wallSeconds(): number {
    return this.secondsBefore + (this.clock.now() - this.startedAt) / 1000;
  }

  addTasks(tasks: readonly TaskRecord[]): void {
    for (const task of tasks) {
      this.tasks.set(task.spec.id, task);
      if (task.ending) this.countEnding(task.ending);
    }
  }

  countEnding({ code }: Ending): void {
    this.progress.ended += 1;
    if (code === 'ok') this.progress.ok += 1;
  }

  /** Writes an attempt, with the usage of every job that it counts toward. */
  saveUsage(ledger: Ledger, attempt: AttemptRecord): void {
    ledger.saveAttempt(attempt);
    for (const each of this.lineage) ledger.saveJob({ ...each.record, wallSeconds: each.wallSeconds });
  }

  /** Stops this job and all below it. Every reason is kept, so that `prevailing` can choose among them. */
  stop(ending: Ending): void {
    if (this.stops.some(({ code }) => code === ending.code)) return;
    this.stops.push(ending);
    for (const child of this.children) child.stop(ending);
    this.controller.abort();
  }
}

/** Cancels the child jobs of a job or attempt that has ended, and waits for them. `parent` names it in the message. */
export async function cancelChildren(jobs: Iterable<LiveJob>, parent: string): Promise<void> {
  const orphans = [...jobs];
  for (const job of orphans) job.stop({ code: 'cancelled', message: `${parent} that made this job has ended` });
  await Promise.all(orphans.map((job) => job.done));
}
