import { join } from 'node:path';
import pLimit from 'p-limit';
import type { Environment } from '../../../common/environment';
import { ignoredAmong } from '../../../common/git';
import { HOST_NAMES } from '../../../config/hosts';
import { Refusal } from '../../../contract/codes';
import { changeBetween, type JobRecord, type Terms } from '../../../contract/records';
import { someOf } from '../../../contract/wording';
import { readHostRules, WORKER_ADAPTERS } from '../../../hosts/workers';
import type { Services } from '../live/services';
import { changeOf, type Which, workedInPlace } from './changes';
import { unappliedBefore, withUnapplied } from './unapplied';

const oneAtATime = pLimit(1);

/** Applies a job's change, and those that it builds on, to the person's files. Returns the changed files. */
export function applyJob(job: JobRecord, which: Which, env: Environment, services: Services): Promise<string[]> {
  return oneAtATime(async () => {
    if (!job.ending) throw new Refusal('conflict', `job ${job.id} is still running`);
    const { ledger } = services;
    const { change: own, attemptId, store } = changeOf(job, which, services);
    const earlier = unappliedBefore(job, ledger);
    let change = own;
    if (earlier.length > 0) {
      const now = await store.snapshot();
      const combined = await withUnapplied(store, now, [...earlier, { ...job, base: own?.from, head: own?.to }]);
      if (combined.conflicts.length > 0) refuseConflict(combined.conflicts, job, services);
      change = changeBetween(now, combined.commit);
    }
    if (!change) return [];
    refuseDeniedPaths(job.terms, await store.changedFiles(change), env);
    const applied = await store.apply(change);
    if ('conflicts' in applied) return refuseConflict(applied.conflicts, job, services);
    ledger.durably(() => {
      for (const each of which.task === undefined ? [...earlier, job] : earlier)
        ledger.markApplied(each.id, Date.now());
      if (attemptId) ledger.markAttemptApplied(attemptId, Date.now());
    });
    return applied.files;
  });
}

/** Marks a job's changes as not wanted. They are kept until the run is pruned. */
export function discardJob(job: JobRecord, { ledger }: Services): void {
  if (job.parentJobId) throw new Refusal('invalid_request', `job ${job.id} is a child: discard its run, ${job.runId}`);
  if (!job.ending) throw new Refusal('conflict', `job ${job.id} is still running`);
  if (!job.terms.checkout) throw workedInPlace(job);
  ledger.durably(() => ledger.saveJob({ ...job, discardedAt: Date.now() }));
}

// Checks both the deny rules that the job ran under and the current ones.
function refuseDeniedPaths({ cwd, checkout, permissions }: Terms, files: string[], env: Environment): void {
  const top = checkout?.top ?? cwd;
  const checks = [permissions.hostRules, readHostRules(cwd, top, env)].flatMap((byHost) =>
    HOST_NAMES.flatMap((host) => (byHost[host] && WORKER_ADAPTERS[host].deniesChange?.(byHost[host], top, env)) ?? []),
  );
  const denied = files.filter((file) => checks.some((denies) => denies(join(top, file))));
  if (denied.length > 0)
    throw new Refusal('permission_denied', `nothing was applied: your deny rules cover ${someOf(denied)}`);
}

function refuseConflict(files: string[], { follows, terms }: JobRecord, { ledger }: Services): never {
  const discarded = follows.filter((id) => {
    const earlier = ledger.job(id);
    return earlier?.discardedAt && earlier.changedFiles.some((file) => files.includes(file));
  });
  const ignored = ignoredAmong(terms.checkout?.top ?? terms.cwd, files);
  const sentences = [
    discarded.length > 0
      ? `its changes to ${someOf(files)} build on the discarded ${someOf(discarded)}, which you can still apply first`
      : `your tree has other changes in ${someOf(files)}`,
    ...(ignored.length > 0
      ? [`Git ignores ${someOf(ignored)}, so the job wrote its own: move yours aside, and apply again`]
      : []),
    'The patch is still in `jobs diff`',
  ];
  throw new Refusal('conflict', `nothing was applied: ${sentences.join('. ')}`);
}
