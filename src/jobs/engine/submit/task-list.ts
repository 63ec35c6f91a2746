import { Refusal } from '../../../contract/codes';
import { type JobRecord, PLANNER_ID, type TaskSpec } from '../../../contract/records';
import type { TaskInput } from '../../../contract/submission';
import { subTasksOf } from './sub-tasks';
import { TaskQueue } from './task-queue';

const NAMED_IN_CYCLE = 10;

/** Gives each task an id and checks that the list can run, nested lists too. `field` names the list in errors. */
export function checkTasks(inputs: readonly TaskInput[], field = 'tasks'): TaskSpec[] {
  const tasks = withIds(inputs, field);
  const ids = new Set(tasks.map((task) => task.id));
  tasks.forEach((task, index) => {
    const refuse = (problem: string): Refusal => new Refusal('invalid_request', `${field}[${index}]${problem}`);
    if ((task.prompt === undefined) === (task.run === undefined)) throw refuse(': expected either prompt or run');
    if (task.tasks && !task.delegate) throw refuse('.tasks: only a task with "delegate": true has tasks of its own');
    const missing = task.after?.find((id) => !ids.has(id));
    if (missing !== undefined) throw refuse(`.after: there is no task "${missing}"`);
    if (task.tasks) checkTasks(task.tasks, `${field}[${index}].tasks`);
  });
  const queue = new TaskQueue(tasks);
  for (let task = queue.next(); task; task = queue.next()) queue.finish(task.id);
  const stuck = queue.waiting().slice(0, NAMED_IN_CYCLE);
  if (stuck.length > 0) throw new Refusal('invalid_request', `${field}: a cycle in after holds up ${stuck.join(', ')}`);
  return tasks;
}

/** A list's tasks and all that are nested in them. */
export function allTasks(tasks: readonly TaskInput[]): TaskInput[] {
  return tasks.flatMap((task) => [task, ...allTasks(task.tasks ?? [])]);
}

/** Refuses a list that needs more tasks than `left`, which is what remains of the job's `budget.tasks`. */
export function checkTaskCount(tasks: readonly TaskInput[], { depth, terms }: JobRecord, left: number): void {
  // A planner adds at least one task.
  const count = countTasks(tasks, terms.max_recursion_depth - depth) + Number(tasks[0]?.id === PLANNER_ID);
  if (count <= left) return;
  throw new Refusal(
    'invalid_request',
    `tasks: it needs ${count} tasks, those of child jobs included, and budget.tasks (--max-tasks) leaves it ${left}`,
  );
}

/** How many of `budget.tasks` a list is sure to use, with its child jobs down to `levelsBelow`. */
function countTasks(tasks: readonly TaskInput[], levelsBelow: number): number {
  const inChild = ({ tasks: own, prompt = '' }: TaskInput): number =>
    countTasks(own ?? subTasksOf(prompt) ?? [{ prompt }], levelsBelow - 1);
  return tasks.reduce((sum, task) => sum + 1 + (task.delegate && levelsBelow > 0 ? inChild(task) : 0), 0);
}

function withIds(inputs: readonly TaskInput[], field: string): TaskSpec[] {
  const taken = new Set<string>();
  for (const [index, { id }] of inputs.entries()) {
    if (id === undefined) continue;
    if (taken.has(id)) throw new Refusal('invalid_request', `${field}[${index}].id: "${id}" is used twice`);
    taken.add(id);
  }
  return inputs.map((task, index) => {
    let id = String(index + 1);
    while (taken.has(id)) id = `_${id}`;
    return { ...task, id: task.id ?? id };
  });
}
