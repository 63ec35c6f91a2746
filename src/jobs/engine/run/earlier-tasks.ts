import type { TaskKey } from '../../../contract/dispatcher';
import type { TaskRecord } from '../../../contract/records';
import type { Ledger } from '../../ledger/ledger';
import type { LiveJob } from '../live/live-job';

/** A finished task that another task depends on through `after`. */
export interface EarlierTask {
  jobId: string;
  task: TaskRecord;
}

/** The tasks that a task depends on. In the child job of a `delegate` task, that task's dependencies count too. */
export function earlierTasks(job: LiveJob, taskId: string): EarlierTask[] {
  const { parent, record, tasks } = job;
  const parentTask = parent?.tasks.get(record.parentTaskId ?? '')?.spec;
  const own = [...new Set(tasks.get(taskId)?.spec.after)].flatMap((id) => tasks.get(id) ?? []);
  return [
    ...(parent && parentTask?.delegate ? earlierTasks(parent, parentTask.id) : []),
    ...own.map((task) => ({ jobId: record.id, task })),
  ];
}

/** The tasks that did the work of those that a task depends on. For a `delegate` task, they are in its child job. */
export function builders(earlier: EarlierTask[], ledger: Ledger): TaskKey[] {
  return earlier.flatMap(({ jobId, task: { spec } }) => {
    const child = spec.delegate && ledger.childrenOfTask(jobId, spec.id).at(-1);
    if (!child) return { jobId, taskId: spec.id };
    return builders(
      ledger.tasksOf(child.id).map((task) => ({ jobId: child.id, task })),
      ledger,
    );
  });
}

/** Whether any task depends on this one, or on the `delegate` task that it is a part of. */
export function hasFollowers({ parent, record, tasks }: LiveJob, taskId: string): boolean {
  const parentTask = parent?.tasks.get(record.parentTaskId ?? '')?.spec;
  if ([...tasks.values()].some(({ spec }) => spec.after?.includes(taskId))) return true;
  return Boolean(parent && parentTask?.delegate && hasFollowers(parent, parentTask.id));
}
