import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Environment } from '../../../common/environment';
import type { JobRecord, TaskRecord } from '../../../contract/records';
import { addAmounts } from '../../../contract/usage';
import type { LiveAttempt } from '../live/live-attempt';
import { LiveJob } from '../live/live-job';
import type { Engine } from '../run/engine';
import { runTask } from '../run/run-task';

interface Restart {
  engine: Engine;
  env: Environment;
  /** Settles once every interrupted attempt has its slot again, so that no new one takes it. */
  allBack: Promise<void>;
}

/**
 * Goes on with the runs that an earlier coordinator left with remote workers, which need nothing that it took with
 * it. Each interrupted attempt passes through `runTask` again as itself, where its worker finds it.
 */
export async function carryOn(engine: Engine, env: Environment): Promise<void> {
  const { ledger } = engine.services;
  let release = (): void => undefined;
  const allBack = new Promise<void>((resolve) => {
    release = resolve;
  });
  const restart = { engine, env, allBack };
  let left = ledger.unfinishedJobs().filter((job) => ledger.fleet.roundOf(job.id));
  for (const root of left.filter((job) => !job.parentJobId)) revive(restart, root);
  // A worker's child needs its maker, which is running one turn after its own job is.
  while (left.length > 0) {
    await nextTurn();
    const makers = new Map([...engine.attempts.values()].map((attempt) => [attempt.record.id, attempt]));
    const makerOf = (job: JobRecord): LiveAttempt | undefined => makers.get(job.parentAttemptId ?? '');
    const made = left.filter(makerOf);
    for (const job of made) revive(restart, job, makerOf(job)?.job, makerOf(job));
    left = made.length > 0 ? left.filter((job) => !makerOf(job)) : [];
  }
  release();
}

function revive(restart: Restart, record: JobRecord, parent?: LiveJob, maker?: LiveAttempt): LiveJob {
  const { engine, env } = restart;
  const { ledger, clock } = engine.services;
  const round = ledger.fleet.roundOf(record.id);
  const job = new LiveJob(record, env, clock, parent, maker, round);
  job.addTasks(ledger.tasksOf(record.id));
  if (record.ending) {
    parent?.children.delete(job);
    return job;
  }
  for (const attempt of ledger.attemptsOf(record.id).filter(({ ending }) => !ending)) {
    const isDelegated = job.tasks.get(attempt.taskId)?.spec.delegate;
    const child = isDelegated ? ledger.childrenOfTask(record.id, attempt.taskId).at(-1) : undefined;
    job.interrupted.set(attempt.taskId, { attempt, child: child && revive(restart, child, job) });
    // It draws on the budget again as it is taken up.
    for (const { record: each } of job.lineage) addAmounts(each.usage, { tasks: -1 });
  }
  const hungByOwner = ledger.childrenOf(record.id).filter((child) => !child.ending && !child.parentAttemptId);
  for (const child of hungByOwner) revive(restart, child, job);
  // Once its attempts are back, so that their workers hear of it and hand in their changes.
  void restart.allBack.then(() => round?.stop && job.stop(round.stop));
  return engine.launch(job, finishInterrupted(restart, job));
}

async function finishInterrupted({ engine, allBack }: Restart, job: LiveJob): Promise<void> {
  const tasks = [...job.tasks.values()].filter(({ spec }) => job.interrupted.has(spec.id));
  await Promise.all([allBack, ...tasks.map((task) => finishTask(engine, job, task))]);
}

async function finishTask(engine: Engine, job: LiveJob, task: TaskRecord): Promise<void> {
  await runTask(engine, job, task);
  // A stop came before the attempt could be taken up.
  const { attempt } = job.interrupted.get(task.spec.id) ?? {};
  if (!attempt) return;
  for (const { record } of job.lineage) addAmounts(record.usage, { tasks: 1 });
  engine.services.ledger.saveAttempt({ ...attempt, ending: task.ending, endedAt: Date.now() });
}
