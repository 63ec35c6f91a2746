import { messageOf } from '../../../common/errors';
import type { Change } from '../../../contract/changes';
import { type Code, Refusal } from '../../../contract/codes';
import { type AttemptRecord, changeBetween, type JobRecord } from '../../../contract/records';
import type { SnapshotStore } from '../../workspace/store';
import type { Services } from '../live/services';

/** One task's attempt; with neither field, the whole job. */
export interface Which {
  task?: string;
  attempt?: number;
}

interface OwnedChange {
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
export function changesOf(job: JobRecord, services: Services): OwnedChange[] {
  if (!job.terms.checkout) return [];
  const { ledger, storeOf } = services;
  const store = storeOf(job.terms.checkout);
  const describe = (change: Change, attempt?: AttemptRecord): OwnedChange => ({
    job_id: job.id,
    store,
    task_id: attempt?.taskId ?? null,
    attempt: attempt?.number ?? null,
    code: (attempt ?? job).ending?.code ?? null,
    kept_apart: attempt !== undefined,
    applied: Boolean((attempt ?? job).appliedAt),
    change,
  });
  const whole = changeBetween(job.base, job.head);
  const own = whole ? [describe(whole)] : [];
  const tasks = ledger.tasksOf(job.id);
  const unsuccessful = new Set(tasks.filter(({ ending }) => ending?.code !== 'ok').map(({ spec }) => spec.id));
  const lastByTask = new Map<string, OwnedChange>();
  for (const attempt of ledger.attemptsOf(job.id)) {
    const change = changeBetween(attempt.base, attempt.result);
    if (change && unsuccessful.has(attempt.taskId)) lastByTask.set(attempt.taskId, describe(change, attempt));
  }
  const delegated = new Set(tasks.filter(({ spec }) => spec.delegate).map(({ spec }) => spec.id));
  const below = ledger
    .childrenOf(job.id)
    .filter((child) => child.ending?.code !== 'ok' && unsuccessful.has(child.parentTaskId ?? ''))
    // A delegate task's attempt already stands for its child's own change.
    .flatMap((child) =>
      changesOf(child, services).filter((each) => each.kept_apart || !delegated.has(child.parentTaskId ?? '')),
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
  { ledger, storeOf }: Services,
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

/** Protects an ending job's commits from pruning, its failed attempts' too, and notes the files that it changed. */
export async function keepChanges(job: JobRecord, { ledger, storeOf }: Services): Promise<void> {
  const { terms, base, head } = job;
  if (!terms.checkout || !base || !head) return;
  const store = storeOf(terms.checkout);
  const change = changeBetween(base, head);
  const ofAttempts = ledger
    .attemptsOf(job.id)
    .flatMap((attempt) => (attempt.result ? [attempt.base, attempt.result] : []));
  const commits = [...new Set([base, head, ...ofAttempts])].filter((commit) => commit !== undefined);
  try {
    [job.changedFiles] = await Promise.all([change ? store.changedFiles(change) : [], store.keep(job.runId, commits)]);
  } catch (error) {
    // The tasks' results are committed, and the job must still end. `jobs diff` will meet the same fault.
    console.error(`job ${job.id}: its changes could not be kept: ${messageOf(error)}`);
  }
}
