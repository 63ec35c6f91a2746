import { messageOf } from '../../../common/errors';
import type { Change } from '../../../contract/changes';
import type { Ending } from '../../../contract/codes';
import { changeBetween, type TaskRecord } from '../../../contract/records';
import { conflictEnding } from '../../../contract/wording';
import { builtFolder } from '../../workspace/copy/built';
import { discard } from '../../workspace/disk/remove';
import { noteChangedFiles } from '../changes/changes';
import { cancelChildren, type LiveJob } from '../live/live-job';
import { prevailing } from '../live/precedence';
import { TaskQueue } from '../submit/task-queue';
import type { Engine } from './engine';
import { runTask } from './run-task';

/** Runs a job's unfinished tasks, once `after` has settled, and returns the job's ending. */
export async function runJob(engine: Engine, job: LiveJob, after?: Promise<unknown>): Promise<Ending> {
  const { wall_seconds } = job.record.terms.budget;
  const deadline: Ending = { code: 'deadline_exceeded', message: `budget.wall_seconds (${wall_seconds}) is used up` };
  const cancelDeadline = engine.services.clock.after(Math.max(0, job.msToOwnDeadline), () => job.stop(deadline));
  if (after) await after;
  // A planner adds tasks when it ends, so one pass may not be enough.
  while (job.progress.ended < job.tasks.size) await runUnfinished(engine, job);
  cancelDeadline();
  await cancelChildren(job.children, 'the job');
  const failure = firstFailure([...job.tasks.values()]);
  // If every task has succeeded, a stop that came afterwards doesn't change the ending.
  const ending = failure ? prevailing(job.stops, failure) : await passChangesUp(engine, job);
  await noteChangedFiles(job.record, engine.services);
  // After a failure, a retry still needs what the finished tasks built.
  if (!job.parent && ending.code === 'ok') void discard(builtFolder(engine.services.stateFolder, job.record.runId));
  return ending;
}

/** The ending of the first failed task, preferring one that didn't merely follow from a failed dependency. */
export function firstFailure(tasks: readonly TaskRecord[]): Ending | undefined {
  const failed = tasks.filter(({ ending }) => ending?.code !== 'ok');
  const { spec, ending } = failed.find((task) => task.ending?.code !== 'dependency_failed') ?? failed[0] ?? {};
  return ending && { code: ending.code, message: `task ${spec?.id}: ${ending.message ?? ending.code}` };
}

async function runUnfinished(engine: Engine, job: LiveJob): Promise<void> {
  const queue = new TaskQueue([...job.tasks.values()].filter((task) => !task.ending).map((task) => task.spec));
  const running = new Set<Promise<void>>();
  for (;;) {
    while (running.size < job.record.terms.max_workers) {
      const task = job.tasks.get(queue.next()?.id ?? '');
      if (!task) break;
      const work: Promise<void> = runTask(engine, job, task).then(() => {
        queue.finish(task.spec.id);
        running.delete(work);
      });
      running.add(work);
    }
    if (running.size === 0) return;
    await Promise.race(running);
  }
}

// Merges a child job's changes into its parent, or into the submitting worker's folder before that worker is told.
async function passChangesUp(engine: Engine, { record, parent, madeBy, stops }: LiveJob): Promise<Ending> {
  const change = changeBetween(record.base, record.head);
  // A `delegate` task merges its child's changes itself, as the result of its attempt.
  if (!change || !parent || (record.parentTaskId !== undefined && !madeBy)) return { code: 'ok' };
  try {
    const conflicts = await (madeBy?.dispatched
      ? madeBy.dispatched.absorb(change)
      : parent.exclusively(() => mergeIntoHead(engine, parent, change)));
    return conflicts.length > 0 ? conflictEnding(conflicts) : { code: 'ok' };
  } catch (error) {
    return prevailing(stops, { code: 'cancelled', message: `its changes could not be passed up: ${messageOf(error)}` });
  }
}

async function mergeIntoHead({ services }: Engine, { record }: LiveJob, change: Change): Promise<string[]> {
  if (!record.terms.checkout || !record.head) return [];
  const merged = await services.storeOf(record.terms.checkout).merge(record.head, change);
  if ('conflicts' in merged) return merged.conflicts;
  record.head = merged.commit;
  services.ledger.saveJob(record);
  return [];
}
