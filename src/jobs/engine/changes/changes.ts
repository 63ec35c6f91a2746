import { messageOf } from '../../../common/errors';
import type { Change } from '../../../contract/changes';
import { type Code, Refusal } from '../../../contract/codes';
import { type AttemptRecord, changeBetween, type JobRecord } from '../../../contract/records';
import type { SnapshotStore } from '../../workspace/store/store';
import type { Services } from '../live/services';

/** Selects an attempt of one task. With neither field set, it selects the whole job. */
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

/** A job's own change, then the last change of each task that didn't succeed, in this job or in its child jobs. */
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
    // The child of a `delegate` task is already listed as that task's attempt, so leave out the child's own change.
    .flatMap((child) =>
      changesOf(child, services).filter((each) => each.kept_apart || !delegated.has(child.parentTaskId ?? '')),
    );
  return [...own, ...lastByTask.values(), ...below.map((each) => ({ ...each, kept_apart: true }))];
}

/** The refusal to show, apply or discard the changes of a job that had no workspace. */
export function workedInPlace({ id, terms }: JobRecord): Refusal {
  return new Refusal('conflict', `job ${id} worked in place, so its changes are already in ${terms.cwd}`);
}

/** The whole job's change or, if a task is named, that of its given attempt or of its last one with changes. */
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

/** At a job's end, puts the names of its changed files in its record. */
export async function noteChangedFiles(job: JobRecord, { storeOf }: Services): Promise<void> {
  const change = changeBetween(job.base, job.head);
  try {
    job.changedFiles = change && job.terms.checkout ? await storeOf(job.terms.checkout).changedFiles(change) : [];
  } catch (error) {
    // The tasks' results are saved, so the job must still end. `jobs diff` will report the same error to the person.
    console.error(`job ${job.id}: its changes could not be read: ${messageOf(error)}`);
  }
}
