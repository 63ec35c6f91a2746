import type { Commit } from '../../../contract/changes';
import { changeBetween, type JobRecord } from '../../../contract/records';
import type { Ledger } from '../../ledger/ledger';
import type { SnapshotStore } from '../../workspace/store/store';

/** The jobs that `job` builds on and that are neither applied nor discarded. Applying `job` applies them too. */
export function unappliedBefore(job: JobRecord, ledger: Ledger): JobRecord[] {
  return job.follows.flatMap((id) => ledger.job(id) ?? []).filter((each) => !each.appliedAt && !each.discardedAt);
}

/** Rebases a job's finished work onto `base`. On a conflict, returns the job unchanged with the conflicting files. */
export async function rebaseJob(
  store: SnapshotStore,
  base: Commit,
  job: JobRecord,
): Promise<{ job: JobRecord; conflicts: string[] }> {
  const { commit: head, conflicts } = await withUnapplied(store, base, [job]);
  return { job: conflicts.length > 0 ? job : { ...job, base, head }, conflicts };
}

/** Merges the changes of `jobs` into `start`, in order. A job that conflicts is left out, and its files are listed. */
export async function withUnapplied(
  store: SnapshotStore,
  start: Commit,
  jobs: readonly JobRecord[],
): Promise<{ commit: Commit; included: string[]; conflicts: string[] }> {
  const result = { commit: start, included: [] as string[], conflicts: [] as string[] };
  for (const job of jobs) {
    const change = changeBetween(job.base, job.head);
    const merged = change ? await store.merge(result.commit, change) : result;
    if ('commit' in merged) Object.assign(result, { commit: merged.commit, included: [...result.included, job.id] });
    else result.conflicts.push(...merged.conflicts);
  }
  return result;
}
