import { join } from 'node:path';
import type { Environment } from '../../../common/environment';
import { ignoredAmong } from '../../../common/git';
import { HOST_NAMES } from '../../../config/hosts';
import { Refusal } from '../../../contract/codes';
import { changeBetween, type JobRecord, type Terms } from '../../../contract/records';
import { someOf } from '../../../contract/wording';
import { readHostRules, WORKER_ADAPTERS } from '../../../hosts/workers';
import type { Services } from '../live/services';
import { changeOf, type Which, workedInPlace } from './changes';
import type { Requester, Written } from './destination';
import { checkoutToApplyIn, writeInTurn, writeToCheckout } from './destination';
import { unappliedBefore, withUnapplied } from './unapplied';

/** Applies a job's change, and those that it builds on, to the person's files. */
export function applyJob(job: JobRecord, which: Which, caller: Requester, services: Services): Promise<Written> {
  if (!job.ending) throw new Refusal('conflict', `job ${job.id} is still running`);
  const { ledger } = services;
  const { change: own, attemptId, store } = changeOf(job, which, services);
  return writeInTurn(store, async () => {
    const { env } = caller;
    const top = await checkoutToApplyIn(job, caller, store);
    const earlier = unappliedBefore(job, ledger);
    let change = own;
    if (earlier.length > 0) {
      const now = await store.snapshotNow(env, top);
      const combined = await withUnapplied(store, now, [...earlier, { ...job, base: own?.from, head: own?.to }]);
      if (combined.conflicts.length > 0) refuseConflict(combined.conflicts, job, top, services);
      change = changeBetween(now, combined.commit);
    }
    if (!change) return { folder: top, files: [] };
    refuseDeniedPaths(job.terms, top, await store.changedFiles(change), env);
    const marked = { attemptId, jobIds: (which.task === undefined ? [...earlier, job] : earlier).map(({ id }) => id) };
    const applied = await writeToCheckout(store, change, { top, env }, services, (id, made) => {
      ledger.applies.mark(marked, Date.now());
      if (made) ledger.applies.add({ ...marked, id, jobId: job.id, top, made });
    });
    return 'conflicts' in applied
      ? refuseConflict(applied.conflicts, job, top, services)
      : { folder: top, files: applied.files };
  });
}

/** Takes a job's latest apply back. What the person has changed since then stays. */
export function undoJob(job: JobRecord, caller: Requester, services: Services): Promise<Written> {
  const { applies } = services.ledger;
  const { store } = changeOf(job, {}, services);
  return writeInTurn(store, async () => {
    const apply = applies.latestWith(job.id);
    if (!apply) throw new Refusal('conflict', `job ${job.id} has no apply to undo`);
    if (apply.jobId !== job.id)
      throw new Refusal('conflict', `job ${job.id} was applied along with job ${apply.jobId}: undo that`);
    const top = await checkoutToApplyIn(job, caller, store, apply.top);
    const change = { from: apply.made.to, to: apply.made.from };
    refuseDeniedPaths(job.terms, top, await store.changedFiles(change), caller.env);
    const undone = await writeToCheckout(store, change, { top, env: caller.env }, services, (id) =>
      applies.markUndone(apply, id),
    );
    if ('files' in undone) return { folder: top, files: undone.files };
    throw new Refusal('conflict', `nothing was undone: your tree has later changes in ${someOf(undone.conflicts)}`);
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
function refuseDeniedPaths({ checkout, permissions }: Terms, top: string, files: string[], env: Environment): void {
  const cwd = join(top, checkout?.prefix ?? '');
  const checks = [permissions.hostRules, readHostRules(cwd, top, env)].flatMap((byHost) =>
    HOST_NAMES.flatMap((host) => (byHost[host] && WORKER_ADAPTERS[host].deniesChange?.(byHost[host], top, env)) ?? []),
  );
  const denied = files.filter((file) => checks.some((denies) => denies(join(top, file))));
  if (denied.length > 0)
    throw new Refusal('permission_denied', `nothing was applied: your deny rules cover ${someOf(denied)}`);
}

function refuseConflict(files: string[], { follows }: JobRecord, top: string, { ledger }: Services): never {
  const discarded = follows.filter((id) => {
    const earlier = ledger.job(id);
    return earlier?.discardedAt && earlier.changedFiles.some((file) => files.includes(file));
  });
  const ignored = ignoredAmong(top, files);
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
