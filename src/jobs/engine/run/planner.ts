import * as z from 'zod';
import { Refusal } from '../../../contract/codes';
import type { AttemptOutcome } from '../../../contract/dispatcher';
import type { TaskSpec } from '../../../contract/records';
import { describeIssues, taskFields } from '../../../contract/submission';
import type { LiveJob } from '../live/live-job';
import { checkTaskCount, checkTasks } from '../submit/task-list';
import { canDelegate, taskPrompt } from './prompts';

// A plan cannot have `run` tasks, since a shell command would escape the agent's permissions.
const planSchema = z.strictObject({
  tasks: z.array(z.strictObject({ ...taskFields, prompt: z.string().min(1) })).min(1),
});

export const PLAN_JSON_SCHEMA = z.toJSONSchema(planSchema, { target: 'draft-7' });

/** The planner's prompt; on a retry, with what was wrong with its last plan. */
export function plannerPrompt(job: LiveJob, planner: TaskSpec, errors?: string): string {
  return [
    'Do not carry out the task below. Look at the project as far as you need, and split the task into a few tasks for other agents.',
    'Each prompt must stand alone. Tasks run in parallel, so give them different files, or order them with "after".',
    canDelegate(job) ? 'Set "delegate" on a task that is large enough to be split again.' : 'Do not set "delegate".',
    `Answer with JSON alone, to this schema: ${JSON.stringify(PLAN_JSON_SCHEMA)}`,
    ...(errors ? [`Your last plan was refused: ${errors}`] : []),
    taskPrompt(job, planner),
  ].join('\n');
}

/** An attempt's outcome, with the planned tasks if it was a planner's. */
export type PlannedOutcome = AttemptOutcome & { planned?: TaskSpec[] };

/** Checks a planner's answer. Adds the planned tasks to the outcome, or changes it to `invalid_output`. */
export function readPlan(job: LiveJob, outcome: AttemptOutcome): PlannedOutcome {
  const answer = { ...outcome, result: undefined };
  if (outcome.code !== 'ok') return answer;
  const invalid = (message: string): AttemptOutcome => ({ ...answer, code: 'invalid_output', message });
  const plan = planSchema.safeParse(outcome.structured);
  if (!plan.success) return invalid(outcome.structured ? describeIssues(plan.error) : 'the answer held no JSON plan');
  if (!canDelegate(job) && plan.data.tasks.some((task) => task.delegate)) return invalid('no task may set delegate');
  try {
    const planned = checkTasks(plan.data.tasks);
    checkTaskCount(planned, job.record, job.budget.left('tasks'));
    return { ...answer, planned };
  } catch (error) {
    if (error instanceof Refusal) return invalid(error.message);
    throw error;
  }
}
