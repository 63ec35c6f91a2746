import type { JobTree, TreeTask } from '../../contract/job-schemas';
import { headline } from '../shared/format';
import type { Place } from '../shared/place';
import { stateText, type Tone, toneOf } from './state';

/** One box of the chart: a job, or one of its tasks. */
export interface ChartNode {
  key: string;
  /** The key of the delegate task that this job's box replaced, so that links to the task still work. */
  formerKey?: string;
  job: JobTree;
  task?: TreeTask;
  children: ChartNode[];
}

const URGENCY: Record<Tone, number> = { running: 0, failed: 1, pending: 2, stopped: 3, completed: 3 };

export function keyOf({ job, task }: Place): string {
  return `${job}/${task ?? ''}`;
}

export function nodeOf(job: JobTree): ChartNode {
  const below = new Map(job.children.map((child) => [child.job_id, nodeOf(child)]));
  const children = job.tasks.map((task): ChartNode => {
    const jobs = task.child_job_ids.flatMap((id) => below.get(id) ?? []);
    const [only] = jobs;
    // A delegate task and its child job share one box, unless the task was retried or ended with another code.
    const isSame = task.kind === 'delegate' && jobs.length === 1 && (!task.code || task.code === only?.job.code);
    const key = keyOf({ job: job.job_id, task: task.id });
    return only && isSame ? { ...only, formerKey: key } : { key, job, task, children: jobs };
  });
  return { key: keyOf({ job: job.job_id }), job, children };
}

/** The nodes from `node` down to the one with `key`; none if it is not there. */
export function pathTo(node: ChartNode, key: string): ChartNode[] {
  if (node.key === key || node.formerKey === key) return [node];
  for (const child of node.children) {
    const path = pathTo(child, key);
    if (path.length > 0) return [node, ...path];
  }
  return [];
}

/** Keeps the nodes whose name, title or state contains `text`, and their ancestors. */
export function filtered(node: ChartNode, text: string): ChartNode | undefined {
  const children = node.children.flatMap((child) => filtered(child, text) ?? []);
  const own = node.task ?? node.job;
  const about = `${node.task?.id ?? node.job.level} ${headline(own)} ${own.status} ${stateText(own)}`;
  return children.length > 0 || about.toLowerCase().includes(text.toLowerCase()) ? { ...node, children } : undefined;
}

/** The `limit` most urgent nodes (running, then failed) and all `pinned` ones, in their original order. */
export function mostUrgent(nodes: ChartNode[], limit: number, pinned: Set<string>): ChartNode[] {
  const urgency = ({ task, job }: ChartNode): number => URGENCY[toneOf(task ?? job)];
  const chosen = new Set(nodes.toSorted((a, b) => urgency(a) - urgency(b)).slice(0, limit));
  return nodes.filter((node) => chosen.has(node) || pinned.has(node.key));
}
