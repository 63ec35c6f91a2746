import type { Environment } from '../../../common/environment';
import type { AttemptRecord, JobRecord, TaskRecord } from '../../../contract/records';
import type { LiveAttempt } from '../live/live-attempt';
import { LiveJob } from '../live/live-job';
import { attemptWithChild, outcomeOfChild } from '../run/delegated-attempt';
import type { Engine } from '../run/engine';
import { type Finished, runTask } from '../run/run-task';
import { runWorkerAttempt, workerAttempt } from '../run/worker-attempt';

/** An attempt that had not ended when the earlier coordinator did. */
interface OpenAttempt extends Omit<Finished, 'outcome'> {
  outcome(): Promise<Finished['outcome']>;
}

interface Restart {
  engine: Engine;
  env: Environment;
  /** The restored jobs, children before their parents. */
  restored: { job: LiveJob; open: OpenAttempt[] }[];
}

/**
 * Resumes the runs that an earlier coordinator left with remote workers. All open attempts are restored before any job
 * is launched, so that no new attempt takes the slot of one that is still running.
 */
export function resumeRemoteRuns(engine: Engine, env: Environment): void {
  const { ledger } = engine.services;
  const restart: Restart = { engine, env, restored: [] };
  for (const record of ledger.unfinishedJobs()) {
    if (!record.parentJobId && ledger.fleet.roundOf(record.id)) restoreJob(restart, record);
  }
  for (const { job, open } of restart.restored) {
    if (job.round?.stop) job.stop(job.round.stop);
    const finishing = open.map(async ({ task, attempt, outcome }) =>
      runTask(engine, job, task, { task, attempt, outcome: await outcome() }),
    );
    engine.launch(job, Promise.all(finishing));
  }
}

function restoreJob(restart: Restart, record: JobRecord, parent?: LiveJob, submitter?: LiveAttempt): LiveJob {
  const { ledger, clock } = restart.engine.services;
  const job = new LiveJob(record, restart.env, clock, parent, submitter, ledger.fleet.roundOf(record.id));
  job.addTasks(ledger.tasksOf(record.id));
  if (record.ending) {
    parent?.children.delete(job);
    return job;
  }
  const open = ledger.attemptsOf(record.id).flatMap((attempt) => {
    const task = attempt.ending ? undefined : job.tasks.get(attempt.taskId);
    return task ? [{ task, attempt, outcome: restoreAttempt(restart, job, task, attempt) }] : [];
  });
  job.progress.running = open.length;
  restoreChildren(restart, job);
  restart.restored.push({ job, open });
  return job;
}

function restoreAttempt(
  restart: Restart,
  job: LiveJob,
  { spec }: TaskRecord,
  record: AttemptRecord,
): OpenAttempt['outcome'] {
  const { engine } = restart;
  if (spec.delegate) {
    const last = engine.services.ledger.childrenOfTask(record.jobId, spec.id).at(-1);
    const child = last && restoreJob(restart, last, job);
    return () => (child ? outcomeOfChild(child, record) : attemptWithChild(engine, job, spec, record));
  }
  const attempt = workerAttempt(engine, job, spec, record);
  const outcome = engine.poolOf(job.record).reclaim(() => runWorkerAttempt(engine, attempt));
  restoreChildren(restart, job, attempt);
  return () => outcome;
}

/** Restores the unfinished child jobs that `submitter` submitted or, without it, those that the owner added. */
function restoreChildren(restart: Restart, job: LiveJob, submitter?: LiveAttempt): void {
  for (const child of restart.engine.services.ledger.childrenOf(job.record.id)) {
    if (!child.ending && child.parentAttemptId === submitter?.record.id) restoreJob(restart, child, job, submitter);
  }
}
