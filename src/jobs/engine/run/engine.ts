import { addAbortListener, EventEmitter } from 'node:events';
import type { Environment } from '../../../common/environment';
import type { Ending } from '../../../contract/codes';
import type { AttemptRecord, JobRecord, TaskRecord, TaskSpec } from '../../../contract/records';
import type { LiveAttempt } from '../live/live-attempt';
import { LiveJob } from '../live/live-job';
import { Pool } from '../live/pool';
import type { Services } from '../live/services';
import type { Draft } from '../submit/admission';
import { runJob } from './run-job';

/** Holds the running jobs, writes their progress to the ledger, and tells listeners about it. */
export class Engine {
  readonly jobs = new Map<string, LiveJob>();
  /** Running attempts by their workers' tokens. A token is valid only while it is in this map. */
  readonly attempts = new Map<string, LiveAttempt>();
  /** Emits a job's id when anything in its subtree changes, and `ended ID` at its end. */
  readonly changes = new EventEmitter().setMaxListeners(0);
  private readonly pools = new Map<string, Pool>();

  constructor(readonly services: Services) {}

  /** Writes a job to the ledger and starts it. `alsoWrite` runs in the same transaction. */
  start(
    { record, tasks: specs }: Draft,
    env: Environment,
    parent?: LiveJob,
    submitter?: LiveAttempt,
    alsoWrite?: () => void,
  ): LiveJob {
    const { ledger } = this.services;
    const tasks = specs.map(newTask);
    ledger.durably(() => {
      ledger.addJob(record);
      ledger.addTasks(record.id, tasks);
      this.beginRound(record);
      alsoWrite?.();
    });
    const job = new LiveJob(record, env, this.services.clock, parent, submitter);
    job.addTasks(tasks);
    return this.launch(job);
  }

  /** Runs an ended job again, skipping the tasks that ended `ok`. */
  resume(ended: JobRecord, env: Environment, parent?: LiveJob): LiveJob {
    const { ledger } = this.services;
    const record = { ...ended, ending: undefined, endedAt: undefined };
    const tasks = ledger
      .tasksOf(record.id)
      .map((task) => (task.ending?.code === 'ok' ? task : { ...task, ending: undefined }));
    ledger.durably(() => {
      ledger.saveJob(record);
      for (const task of tasks) ledger.saveTask(record.id, task);
      this.beginRound(record);
    });
    const job = new LiveJob(record, env, this.services.clock, parent);
    job.addTasks(tasks);
    return this.launch(job);
  }

  /** Runs a job that is already in the ledger. If `after` is given, the job's tasks wait for it. */
  launch(job: LiveJob, after?: Promise<unknown>): LiveJob {
    this.jobs.set(job.record.id, job);
    job.madeBy?.adopt(job);
    if (this.services.remote) addAbortListener(job.signal, () => this.saveStop(job));
    job.done = runJob(this, job, after)
      .then((ending) => this.finish(job, ending))
      .catch(this.services.onFatal);
    this.announce(job);
    return job;
  }

  /** Stops every job, and waits until they have ended. */
  async stopAll(ending: Ending): Promise<void> {
    const jobs = [...this.jobs.values()];
    for (const job of jobs) job.stop(ending);
    await Promise.all(jobs.map((job) => job.done));
  }

  /** Each project has slots of its own. So has each depth, so that a waiting parent never starves its child. */
  poolOf({ depth, terms }: JobRecord): Pool {
    const key = `${depth} ${terms.project ?? terms.cwd}`;
    const pool = this.pools.get(key) ?? new Pool();
    this.pools.set(key, pool);
    return pool;
  }

  /** Saves a task's progress in one transaction, with the job's head and usage and any `added` tasks. */
  save(
    job: LiveJob,
    { task, attempt, added = [] }: { task: TaskRecord; attempt?: AttemptRecord; added?: TaskSpec[] },
  ): void {
    const { ledger } = this.services;
    const addedTasks = added.map(newTask);
    const write = (): void => {
      ledger.saveTask(job.record.id, task);
      ledger.addTasks(job.record.id, addedTasks);
      if (attempt) job.saveUsage(ledger, attempt);
    };
    if (attempt?.ending?.code === 'ok') ledger.durably(write);
    else ledger.transaction(write);
    job.addTasks(addedTasks);
    if (task.ending) job.countEnding(task.ending);
    this.announce(job);
  }

  // Records that a job is stopping. Otherwise, if the coordinator were killed now, the next one would resume the job.
  private saveStop({ record, stops: [stop] }: LiveJob): void {
    if (stop) this.services.ledger.fleet.saveStop(record.id, stop);
  }

  private beginRound({ id, terms, usage, wallSeconds }: JobRecord): void {
    const { ledger, remote } = this.services;
    const round = { since: Date.now(), secondsBefore: wallSeconds, usedBefore: usage.amounts };
    ledger.fleet.saveRound(id, remote && terms.checkout ? round : undefined);
  }

  private finish(job: LiveJob, ending: Ending): void {
    Object.assign(job.record, { ending, endedAt: Date.now(), wallSeconds: job.wallSeconds });
    this.services.ledger.saveJob(job.record);
    this.jobs.delete(job.record.id);
    job.parent?.children.delete(job);
    job.madeBy?.release(job);
    this.announce(job);
    this.changes.emit(`ended ${job.record.id}`);
  }

  private announce(job: LiveJob): void {
    for (const each of job.lineage) {
      each.revision += 1;
      this.changes.emit(each.record.id);
    }
  }
}

function newTask(spec: TaskSpec): TaskRecord {
  return { spec, attempts: 0, output: '', refused: [] };
}
