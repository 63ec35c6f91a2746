import { oneLine, withoutMiddle } from '../../../common/text/plain';
import { Refusal } from '../../../contract/codes';
import type { AttemptOutcome } from '../../../contract/dispatcher';
import { type AttemptRecord, PLANNER_ID, type TaskSpec } from '../../../contract/records';
import { rebaseJob } from '../changes/unapplied';
import type { LiveJob } from '../live/live-job';
import { draftDelegatedJob, refuseSnapshot } from '../submit/admission';
import type { Engine } from './engine';

const SUMMED_UP_TASKS = 20;
const MAX_TASK_SUMMARY = 300;

/** Runs a `delegate` task as a child job. The attempt needs no worker slot, since it only waits. */
export async function attemptWithChild(
  engine: Engine,
  job: LiveJob,
  task: TaskSpec,
  record: AttemptRecord,
): Promise<AttemptOutcome> {
  let child: LiveJob | undefined;
  try {
    child = record.number > 1 ? await resumeChild(engine, job, task) : undefined;
    child ??= engine.start(draftDelegatedJob(job, task, record), job.env, job);
  } catch (error) {
    if (error instanceof Refusal) return { ...error.toEnding(), output: '' };
    throw error;
  }
  return outcomeOfChild(child, record);
}

/** Waits for the child job of a `delegate` task, and sums it up as that attempt's outcome. */
export async function outcomeOfChild(child: LiveJob, record: AttemptRecord): Promise<AttemptOutcome> {
  await child.done;
  const { id, ending, base, head } = child.record;
  record.base = base;
  const tasks = [...child.tasks.values()].filter(({ spec }) => spec.id !== PLANNER_ID);
  const lines = tasks
    .slice(0, SUMMED_UP_TASKS)
    .map(({ spec, ending, output }) => `- ${spec.id} (${ending?.code}): ${summaryOf(output)}`);
  const okCount = tasks.filter((each) => each.ending?.code === 'ok').length;
  return {
    code: ending?.code ?? 'worker_lost',
    message: ending?.message,
    output: [`A sub-orchestrator ran this as job ${id}: ${okCount} of ${tasks.length} tasks ok.`, ...lines].join('\n'),
    result: head,
  };
}

function summaryOf(output: string): string {
  return withoutMiddle(oneLine(output, output.length), MAX_TASK_SUMMARY);
}

// On a retry, resume the earlier child job, so that its finished tasks are not done again.
async function resumeChild(engine: Engine, job: LiveJob, task: TaskSpec): Promise<LiveJob | undefined> {
  const { ledger, storeOf } = engine.services;
  const { id, terms, head } = job.record;
  const last = ledger.childrenOfTask(id, task.id).at(-1);
  if (!last || last.ending?.code === 'ok') return undefined;
  const moved = terms.checkout && head && (await rebaseJob(storeOf(terms.checkout), head, last).catch(refuseSnapshot));
  return engine.resume(moved ? moved.job : last, job.env, job);
}
