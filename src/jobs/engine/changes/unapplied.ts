import type { Commit } from '../../../contract/changes';
import { changeBetween, type JobRecord } from '../../../contract/records';
import type { Ledger } from '../../ledger/ledger';
import type { SnapshotStore } from '../../workspace/store';

/** The jobs that `job` builds on and that applying it would bring too. */
export function unappliedBefore(job: JobRecord, ledger: Ledger): JobRecord[] {
  return job.follows.flatMap((id) => ledger.job(id) ?? []).filter((each) => !each.appliedAt && !each.discardedAt);
}

/** A job with its finished work moved onto `base`; as it was, with the files, if the two clash. */
export async function movedOnto(
  store: SnapshotStore,
  base: Commit,
  job: JobRecord,
): Promise<{ job: JobRecord; conflicts: string[] }> {
  const { commit: head, conflicts } = await withUnapplied(store, base, [job]);
  return { job: conflicts.length > 0 ? job : { ...job, base, head }, conflicts };
}

/** `start` with the changes of `jobs`, in order. A job whose change clashes is left out, and its files are named. */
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
