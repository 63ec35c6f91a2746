import type { TaskRecord } from '../../../contract/records';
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
