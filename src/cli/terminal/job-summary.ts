import { oneLine, plainText, truncate } from '../../common/text/plain';
import type { JobResults, JobUsage, TaskResult } from '../../contract/job-schemas';
import { someOf, unverifiedNote } from '../../contract/wording';
import { counted } from './output';

// One less than 2,000 characters, to leave room for the final line break.
const MAX_SUMMARY = 1999;
const MAX_NOTE = 500;
const MAX_LINE = 300;
const SHOWN_TASKS = 10;

/** A job's result in at most 2,000 characters, for an agent's context. It ends with the command that shows all. */
export function shortResult(job: JobResults, applyNote = ''): string {
  const { tasks } = job.results;
  // When not all tasks fit, the failed ones come first.
  const shown = tasks.length > SHOWN_TASKS ? tasks.toSorted((a, b) => Number(a.success) - Number(b.success)) : tasks;
  const opening = [truncate(noteOf(job), MAX_NOTE), headline(job)];
  const closing = [
    tasks.length > SHOWN_TASKS ? `…and ${tasks.length - SHOWN_TASKS} more tasks.` : '',
    `${footer(job, applyNote)} In full: orchestrator jobs show ${job.job_id}`,
  ];
  const room = MAX_SUMMARY - [...opening, ...closing].join('\n').length;
  return [...opening, ...shareRoom(shown.slice(0, SHOWN_TASKS), room), ...closing].filter(Boolean).join('\n');
}

/** A job's result with every task's whole output. */
export function fullResult(job: JobResults): string {
  const tasks = job.results.tasks.map((task) => taskText(task, Number.POSITIVE_INFINITY));
  return [noteOf(job), headline(job), ...tasks, footer(job)].filter(Boolean).join('\n');
}

function footer(job: JobResults, applyNote = ''): string {
  const changes = oneLine(applyNote, MAX_LINE) || changesLine(job);
  return [changes, ...earlierJobsLines(job), `Used ${usageText(job.usage)}.`].filter(Boolean).join('\n');
}

export function usageText({ wall_seconds, tasks, model_calls, tool_calls, cost_usd }: JobUsage): string {
  const general = [`${wall_seconds.toFixed(1)} s`, counted(tasks, 'task')];
  if (model_calls === 0 && cost_usd === 0) return general.join(', ');
  const cost = cost_usd === null ? 'cost unknown' : `$${cost_usd.toFixed(cost_usd < 0.1 ? 3 : 2)}`;
  return [...general, counted(model_calls, 'model call'), counted(tool_calls, 'tool call'), cost].join(', ');
}

function noteOf({ results }: JobResults): string {
  return unverifiedNote([...new Set(results.tasks.flatMap((task) => task.refused))]);
}

function headline({ job_id, status, code, message, results: { tasks } }: JobResults): string {
  const state = status === 'failed' ? `failed with ${code} (${oneLine(message ?? '', MAX_LINE)})` : status;
  return `Job ${job_id} ${state}: ${tasks.filter((task) => task.success).length} of ${counted(tasks.length, 'task')} ok.`;
}

function changesLine({ job_id, changes, status, parent_job_id }: JobResults): string {
  if (!changes) return '';
  const partial = status === 'failed' ? ` Any unfinished work: orchestrator jobs diff ${job_id}` : '';
  if (changes.count === 0) return `No changes.${partial}`;
  const files = `Changed ${counted(changes.count, 'file')} (${truncate(someOf(changes.files), MAX_LINE / 2)})`;
  if (parent_job_id)
    return status === 'completed' ? `${files}, now in the parent's folder.` : `${files}, kept apart.${partial}`;
  if (changes.applied || changes.discarded) return `${files}, ${changes.applied ? 'applied' : 'discarded'}.`;
  return `${files}, not yet in your tree: orchestrator jobs apply ${job_id}${partial && `\n${partial.trim()}`}`;
}

function earlierJobsLines({ changes }: JobResults): string[] {
  const { builds_on = [], passed_over = [] } = changes ?? {};
  return [
    builds_on.length > 0 &&
      `Applying it also brings ${someOf(builds_on)}. To leave one out: orchestrator jobs discard ID`,
    passed_over.length > 0 && `It started without the changes of ${someOf(passed_over)}, which clash with your tree.`,
  ].filter((line) => line !== false);
}

// Divides `room` characters among the tasks. What a short output doesn't use goes to the longer ones.
function shareRoom(tasks: TaskResult[], room: number): string[] {
  const texts = new Map<TaskResult, string>();
  let left = room;
  for (const task of tasks.toSorted((a, b) => a.output.length - b.output.length)) {
    const text = taskText(task, Math.floor(left / (tasks.length - texts.size)) - 1);
    texts.set(task, text);
    left -= text.length + 1;
  }
  return tasks.map((task) => texts.get(task) ?? '');
}

function taskText({ id, code, message, output, success, refused }: TaskResult, room: number): string {
  const label = `[${id}] ${code ?? 'unfinished'}${message ? ` (${oneLine(message, MAX_LINE / 2)})` : ''}`;
  const body = plainText(output.slice(unverifiedNote(refused).length))
    .trim()
    .replaceAll('\n', '\n  ');
  const bodyRoom = room - label.length - ': '.length;
  if (!body || bodyRoom < 2) return truncate(label, room);
  // A failed task's output is cut at the start, because the cause is usually at the end.
  return `${label}: ${success || body.length <= bodyRoom ? truncate(body, bodyRoom) : `…${body.slice(1 - bodyRoom)}`}`;
}
