import { quote } from 'shlex';
import { withoutMiddle } from '../../../common/text/plain';
import { PLANNER_ID, type TaskSpec } from '../../../contract/records';
import { levelName } from '../../../contract/recursion';
import type { LiveJob } from '../live/live-job';
import { type EarlierTask, earlierTasks } from './earlier-tasks';

// How many characters of a prompt the earlier tasks' results get in all, and at least each.
const EARLIER_OUTPUT = { inAll: 32_000, leastEach: 2000 };
const BACKGROUND_COMMANDS =
  'Background commands are stopped when you end your turn, so wait for any whose result you need before you do.';

export function canDelegate({ record: { depth, terms } }: LiveJob): boolean {
  return depth < terms.max_recursion_depth;
}

/** An agent's prompt: the requests above it and the results that it builds on, then its own task. */
export function taskPrompt(job: LiveJob, task: TaskSpec): string {
  const requests = job.lineage.map(({ record }) => record.request).filter((request) => request !== task.prompt);
  const earlier = earlierTasks(job, task.id);
  const room = Math.max(EARLIER_OUTPUT.leastEach, Math.floor(EARLIER_OUTPUT.inAll / earlier.length));
  const canRunCommands = task.id !== PLANNER_ID && !job.record.terms.permissions.isReadOnly;
  const context = [
    ...requests.reverse().map((request) => `<wider-request>\n${request}\n</wider-request>`),
    ...earlier.map((each) => earlierResult(each, room, canRunCommands)),
  ];
  // Always put a lead-in first: a host would take a prompt that starts with a slash for one of its commands.
  const lead = context.length > 0 ? 'That is context; others do the rest of it. Your task:' : 'Your task:';
  return [...context, lead, task.prompt].join('\n\n');
}

function earlierResult({ jobId, task: { spec, output } }: EarlierTask, room: number, canRunCommands: boolean): string {
  const result = `<earlier-task id="${spec.id}">\n${withoutMiddle(output, room)}\n</earlier-task>`;
  if (!canRunCommands) return result;
  // A delegate task has no log of its own, and its output names its job.
  const command = spec.delegate ? 'logs JOB, with the job named above' : `logs ${jobId} --task ${quote(spec.id)}`;
  return `${result}\nFor its full log, run: orchestrator jobs ${command}`;
}

/** Tells an agent its level, where it works, whether it may delegate, and how to report. */
export function workerBriefing(job: LiveJob, isReadOnly: boolean): string {
  const { depth, terms } = job.record;
  const place = terms.checkout
    ? 'You work in a private copy of the repository: where a task names a path in the original, use the same file in this folder. Your file changes are collected for you, so do not commit or push.'
    : "You work in the person's own folder.";
  const delegation = canDelegate(job)
    ? 'For a large, separable part, run `orchestrator delegate "REQUEST"` in the foreground: it waits, and brings the changes into your folder.'
    : 'Do the work yourself: this is the deepest level.';
  return [
    `You are a worker at the level "${levelName(depth)}" of a delegated job, and nobody can answer questions.`,
    ...(isReadOnly ? ['Only read: change nothing.'] : [place, delegation, BACKGROUND_COMMANDS]),
    'End with a brief report: what you did or found, what you verified, and what is left.',
  ].join(' ');
}
