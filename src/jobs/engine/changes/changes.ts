import type { Change } from '../../../contract/changes';
import { type Code, Refusal } from '../../../contract/codes';
import { changeBetween, type JobRecord } from '../../../contract/records';
import type { SnapshotStore } from '../../workspace/store';
import type { Services } from '../live/services';

type Sources = Pick<Services, 'ledger' | 'storeOf'>;

/** One task's attempt; with neither field, the whole job. */
export interface Which {
  task?: string;
  attempt?: number;
}

export interface OwnedChange {
  job_id: string;
  task_id: string | null;
  attempt: number | null;
  code: Code | null;
  kept_apart: boolean;
  applied: boolean;
  change: Change;
  store: SnapshotStore;
}

/** A job's own change, then what is kept apart: the last changes of each task, here or below, that didn't succeed. */
export function changesOf(job: JobRecord, sources: Sources): OwnedChange[] {
  if (!job.terms.checkout) return [];
  const { ledger, storeOf } = sources;
  const common = { job_id: job.id, store: storeOf(job.terms.checkout) };
  const whole = changeBetween(job.base, job.head);
  const own = whole
    ? [
        {
          ...common,
          task_id: null,
          attempt: null,
          code: job.ending?.code ?? null,
          kept_apart: false,
          applied: Boolean(job.appliedAt),
          change: whole,
        },
      ]
    : [];
  const tasks = ledger.tasksOf(job.id);
  const unsuccessful = new Set(tasks.filter(({ ending }) => ending?.code !== 'ok').map(({ spec }) => spec.id));
  const lastByTask = new Map<string, OwnedChange>();
  for (const { taskId, number, ending, base, result, appliedAt } of ledger.attemptsOf(job.id)) {
    const change = changeBetween(base, result);
    if (!change || !unsuccessful.has(taskId)) continue;
    lastByTask.set(taskId, {
      ...common,
      task_id: taskId,
      attempt: number,
      code: ending?.code ?? null,
      kept_apart: true,
      applied: Boolean(appliedAt),
      change,
    });
  }
  const delegated = new Set(tasks.filter(({ spec }) => spec.delegate).map(({ spec }) => spec.id));
  const below = ledger
    .childrenOf(job.id)
    .filter((child) => child.ending?.code !== 'ok' && unsuccessful.has(child.parentTaskId ?? ''))
    // A delegate task's attempt already stands for its child's own change.
    .flatMap((child) =>
      changesOf(child, sources).filter((each) => each.kept_apart || !delegated.has(child.parentTaskId ?? '')),
    );
  return [...own, ...lastByTask.values(), ...below.map((each) => ({ ...each, kept_apart: true }))];
}

export function workedInPlace({ id, terms }: JobRecord): Refusal {
  return new Refusal('conflict', `job ${id} worked in place, so its changes are already in ${terms.cwd}`);
}

/** The change that a request names: the job's, or that of a task's given or last attempt. */
export function changeOf(
  job: JobRecord,
  { task, attempt }: Which,
  { ledger, storeOf }: Sources,
): { change?: Change; attemptId?: string; store: SnapshotStore } {
  const { checkout } = job.terms;
  if (!checkout) throw workedInPlace(job);
  const store = storeOf(checkout);
  if (task === undefined) return { change: changeBetween(job.base, job.head), store };
  const attempts = ledger
    .attemptsOf(job.id)
    .filter(({ taskId, number }) => taskId === task && number === (attempt ?? number));
  if (attempts.length === 0) throw new Refusal('not_found', `task: job ${job.id} has no such task or attempt`);
  const last = attempts.findLast(({ result }) => result);
  return { change: changeBetween(last?.base, last?.result), attemptId: last?.id, store };
}
