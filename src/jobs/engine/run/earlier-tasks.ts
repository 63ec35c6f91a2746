import type { TaskRecord } from '../../../contract/records';
import type { LiveJob } from '../live/live-job';

/** A finished task that another comes after. */
export interface EarlierTask {
  jobId: string;
  task: TaskRecord;
}

/** The tasks that one comes after. The tasks of a `delegate` task's job also come after all that it does. */
export function earlierTasks(job: LiveJob, taskId: string): EarlierTask[] {
  const { parent, record, tasks } = job;
  const maker = parent?.tasks.get(record.parentTaskId ?? '')?.spec;
  const own = [...new Set(tasks.get(taskId)?.spec.after)].flatMap((id) => tasks.get(id) ?? []);
  return [
    ...(parent && maker?.delegate ? earlierTasks(parent, maker.id) : []),
    ...own.map((task) => ({ jobId: record.id, task })),
  ];
}
