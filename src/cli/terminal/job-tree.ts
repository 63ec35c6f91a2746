import { oneLine } from '../../common/text/plain';
import type { JobSummary, JobTree, TreeTask } from '../../contract/job-schemas';
import { usageText } from './job-summary';
import { colours } from './output';

interface Node {
  label: string;
  title: string;
  state: Pick<JobSummary, 'status' | 'code'>;
  children: Node[];
}

const MIN_TITLE = 12;
const MERMAID_TITLE = 60;

const MARKS: Record<JobSummary['status'], string> = {
  pending: colours.dim('○'),
  running: colours.cyan('●'),
  completed: colours.green('✔'),
  failed: colours.red('✘'),
};

/** The organisation chart as text, fitted to `width` columns. */
export function drawTree(tree: JobTree, width: number): string {
  const draw = ({ label, title, state, children }: Node, own: string, inherited: string): string[] => {
    const ending = state.status === 'failed' ? ` ${state.code}` : '';
    const room = Math.max(MIN_TITLE, width - own.length - label.length - ending.length - '✔  '.length);
    const line = `${colours.dim(own)}${MARKS[state.status]} ${colours.bold(label)}${colours.red(ending)} ${oneLine(title, room)}`;
    const below = children.flatMap((child, index) => {
      const isLast = index === children.length - 1;
      return draw(child, inherited + (isLast ? '└─ ' : '├─ '), inherited + (isLast ? '   ' : '│  '));
    });
    return [line, ...below];
  };
  return [...draw(jobNode(tree), '', ''), colours.dim(usageText(tree.usage))].join('\n');
}

/** The organisation chart as a Mermaid flowchart. */
export function drawMermaid(tree: JobTree): string {
  const lines = ['flowchart TD'];
  let count = 0;
  // Entity codes keep a title from being read as Mermaid, Markdown or HTML.
  const escaped = (text: string): string =>
    text.replace(/[^\p{L}\p{N} .,]/gu, (character) => `#${character.codePointAt(0)};`);
  const add = ({ label, title, state, children }: Node, parent?: string): void => {
    const name = `n${count++}`;
    const text = [label, oneLine(title, MERMAID_TITLE), state.code ?? state.status].map(escaped).join('<br/>');
    lines.push(`  ${parent ? `${parent} --> ` : ''}${name}["${text}"]`);
    for (const child of children) add(child, name);
  };
  add(jobNode(tree));
  return lines.join('\n');
}

function jobNode(job: JobTree): Node {
  const withoutTask = new Map(job.children.map((child) => [child.job_id, jobNode(child)]));
  const taskNode = (task: TreeTask): Node => {
    const children = task.child_job_ids.flatMap((id) => withoutTask.get(id) ?? []);
    for (const id of task.child_job_ids) withoutTask.delete(id);
    const attempts = task.attempts.length > 1 ? ` (attempt ${task.attempts.length})` : '';
    return { label: task.id + attempts, title: task.title, state: task, children };
  };
  const tasks = job.tasks.map(taskNode);
  return {
    label: `${job.level} ${job.job_id}`,
    title: job.title,
    state: job,
    children: [...tasks, ...withoutTask.values()],
  };
}
