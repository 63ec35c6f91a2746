import { messageOf } from '../../../common/errors';
import type { Commit } from '../../../contract/changes';
import type { Ending } from '../../../contract/codes';
import { newId, newSecret } from '../../../contract/ids';
import { type AttemptRecord, changeBetween, type TaskRecord } from '../../../contract/records';
import { workersAt } from '../../../contract/recursion';
import { conflictEnding, unverifiedNote } from '../../../contract/wording';
import { pause } from '../live/clock';
import type { LiveJob } from '../live/live-job';
import { prevailing } from '../live/precedence';
import { attemptWithChild } from './delegated-attempt';
import type { Engine } from './engine';
import type { PlannedOutcome } from './planner';
import { type RetryFacts, retryDelay } from './retry';
import { runWorkerAttempt, workerAttempt } from './worker-attempt';

/** An attempt that has finished, but whose ending is not in the ledger yet. */
export interface Finished {
  task: TaskRecord;
  attempt: AttemptRecord;
  outcome: PlannedOutcome;
}

/** Runs a task, with retries, until it has an ending. `resumed` is an attempt that began before a restart. */
export async function runTask(engine: Engine, job: LiveJob, task: TaskRecord, resumed?: Finished): Promise<void> {
  const failedBefore = task.spec.after?.find((id) => job.tasks.get(id)?.ending?.code !== 'ok');
  if (failedBefore !== undefined) {
    return endUnstarted(engine, job, task, {
      code: 'dependency_failed',
      message: `task ${failedBefore} did not succeed`,
    });
  }
  const earlier = endingsBeforeRestart(engine, job, task);
  let next = resumed ?? (await tryOnce(engine, job, task, earlier.at(-1)));
  while (next) {
    const done = next;
    const delay = await job.exclusively(() => saveEnding(engine, job, done, earlier));
    if (delay === undefined) return;
    if (delay > 0) await pause(engine.services.clock, delay, job.signal);
    next = await tryOnce(engine, job, task, earlier.at(-1));
  }
  // An attempt fails to start only when the job is stopping, and that stop's ending replaces this one.
  endUnstarted(engine, job, task, { code: 'cancelled' });
}

// Attempts from before a coordinator's restart still count toward the task's limit of attempts.
function endingsBeforeRestart({ services }: Engine, { record, round }: LiveJob, task: TaskRecord): Ending[] {
  if (!round || task.attempts === 0) return [];
  return services.ledger
    .attemptsOf(record.id)
    .filter(({ taskId, startedAt }) => taskId === task.spec.id && startedAt >= round.since)
    .flatMap(({ ending }) => ending ?? []);
}

function tryOnce(engine: Engine, job: LiveJob, task: TaskRecord, previous?: Ending): Promise<Finished | undefined> {
  const { spec } = task;
  const attemptNow = async (): Promise<Finished | undefined> => {
    const attempt = beginAttempt(engine, job, task);
    if (!attempt) return undefined;
    const running = spec.delegate
      ? attemptWithChild(engine, job, spec, attempt)
      : runWorkerAttempt(engine, workerAttempt(engine, job, spec, attempt, previous));
    return { task, attempt, outcome: await running };
  };
  const { depth, terms } = job.record;
  return spec.delegate
    ? attemptNow()
    : engine.poolOf(job.record).use(workersAt(depth, terms.workers_by_depth), job.signal, attemptNow);
}

function beginAttempt(engine: Engine, job: LiveJob, task: TaskRecord): AttemptRecord | undefined {
  const { budget, record } = job;
  const needsModel = task.spec.prompt !== undefined && !task.spec.delegate;
  if (job.signal.aborted || (needsModel && !(budget.hasLeft('model_calls') && budget.hasLeft('cost_usd'))))
    return undefined;
  if (!budget.take('tasks')) return undefined;
  const attempt: AttemptRecord = {
    id: newId(),
    jobId: record.id,
    taskId: task.spec.id,
    number: task.attempts + 1,
    marker: newSecret(),
    base: record.head,
    usage: { amounts: { tasks: 1 }, unknown: [] },
    startedAt: Date.now(),
  };
  task.attempts = attempt.number;
  record.startedAt ??= attempt.startedAt;
  job.progress.running += 1;
  engine.save(job, { task, attempt });
  return attempt;
}

/** Saves an attempt's ending, and the task's if there is no retry. Returns the delay before a retry, if any. */
async function saveEnding(
  engine: Engine,
  job: LiveJob,
  done: Finished,
  earlier: Ending[],
): Promise<number | undefined> {
  const { task, attempt, outcome } = done;
  const merged = await mergeResult(engine, job, done);
  // Nothing is awaited from here on, so no stop can arrive between choosing the ending and saving it.
  const ending = prevailing(job.stops, merged.ending);
  // A failed child job has done its own retries. A `delegate` task is retried only if merging its changes conflicts.
  const delay =
    task.spec.delegate && outcome.code !== 'ok'
      ? undefined
      : retryDelay(retryFacts(engine, job, done, ending, earlier));
  earlier.push(ending);
  Object.assign(attempt, { ending, result: changeBetween(attempt.base, outcome.result)?.to, endedAt: Date.now() });
  job.progress.running -= 1;
  if (ending.code === 'ok') job.record.head = merged.head;
  const below = engine.services.ledger.refusedBelow(attempt.id);
  task.refused = [...new Set([...(outcome.refused ?? []), ...below])];
  task.output = [unverifiedNote(task.refused), outcome.output].filter(Boolean).join('\n');
  if (delay === undefined) task.ending = ending;
  engine.save(job, { task, attempt, added: ending.code === 'ok' ? outcome.planned : undefined });
  return delay;
}

async function mergeResult(
  engine: Engine,
  job: LiveJob,
  { attempt, outcome }: Finished,
): Promise<{ ending: Ending; head?: Commit }> {
  const { head, terms } = job.record;
  const change = changeBetween(attempt.base, outcome.result);
  if (outcome.code !== 'ok' || !change || !head || !terms.checkout) return { ending: outcome, head };
  try {
    const merged = await engine.services.storeOf(terms.checkout).merge(head, change);
    return 'commit' in merged ? { ending: outcome, head: merged.commit } : { ending: conflictEnding(merged.conflicts) };
  } catch (error) {
    return { ending: { code: 'task_failed', message: `its changes could not be merged: ${messageOf(error)}` } };
  }
}

function retryFacts(engine: Engine, job: LiveJob, done: Finished, { code }: Ending, earlier: Ending[]): RetryFacts {
  const { max_attempts, checkout } = job.record.terms;
  return {
    code,
    earlier: earlier.map((ending) => ending.code),
    maxAttempts: max_attempts,
    isPrompt: done.task.spec.prompt !== undefined,
    isInPlace: !checkout,
    madeToolCall: Boolean(done.attempt.usage.amounts.tool_calls) || done.attempt.usage.unknown.includes('tool_calls'),
    retryAfterMs: done.outcome.retryAfterMs,
    msToDeadline: job.msToDeadline,
    jitter: engine.services.random(),
  };
}

function endUnstarted(engine: Engine, job: LiveJob, task: TaskRecord, own: Ending): void {
  task.ending = prevailing(job.stops, own);
  engine.save(job, { task });
}
