import { rm } from 'node:fs/promises';
import type { Checkout, Commit } from '../../../contract/changes';
import type { JobRecord } from '../../../contract/records';
import { attemptFolders, attemptsWithFolders } from '../../executor/attempt-folders';
import { runFolder } from '../../ledger/logs';
import { builtFolder } from '../../workspace/copy/built';
import { discard, emptyTrash } from '../../workspace/disk/remove';
import type { Services } from '../live/services';
import { changesOf } from './changes';

const DAY_MS = 86_400_000;

/** How many requests are under way that may have stored commits which the ledger doesn't name yet. */
let shielded = 0;

/** Runs work whose new commits pruning must not delete. */
export async function shieldedFromPruning<Result>(work: () => Promise<Result>): Promise<Result> {
  shielded += 1;
  try {
    return await work();
  } finally {
    shielded -= 1;
  }
}

/** Removes runs that ended long enough ago. A run with unapplied changes is kept unless `evenUnapplied` is set. */
export async function prune(
  services: Services,
  olderThanDays: number,
  evenUnapplied: boolean,
): Promise<{ removed: string[]; kept_unapplied: string[] }> {
  const { ledger, stateFolder, spares } = services;
  const old = ledger.runsEndedBefore(Date.now() - olderThanDays * DAY_MS);
  const unsaved = attemptsWithFolders(stateFolder).map((id) => ({ id, runId: ledger.runOfAttempt(id) }));
  const hasUnapplied = (job: JobRecord): boolean =>
    unsaved.some(({ runId }) => runId === job.id) || changesOf(job, services).some((change) => !change.applied);
  const kept = new Set(old.filter((job) => !evenUnapplied && !job.discardedAt && hasUnapplied(job)));
  const removed = old.filter((job) => !kept.has(job));
  const ids = removed.map(({ id }) => id);
  const checkouts = new Map(
    removed.flatMap(({ terms: { checkout } }) => (checkout ? [[checkout.top, checkout] as const] : [])),
  );
  const commitsBefore = [...checkouts.values()].map((checkout) => ({
    checkout,
    commits: ledger.commitsIn(checkout.top),
  }));
  ledger.removeRuns(ids);
  for (const id of ids) {
    await rm(runFolder(stateFolder, id), { recursive: true, force: true });
    await discard(builtFolder(stateFolder, id));
    for (const attempt of unsaved.filter(({ runId }) => runId === id))
      await discard(attemptFolders(stateFolder, attempt.id).own);
  }
  await spares.prune(ids);
  for (const { checkout, commits } of commitsBefore) await pruneStore(checkout, commits, services);
  await emptyTrash(stateFolder);
  return { removed: ids, kept_unapplied: [...kept].map(({ id }) => id) };
}

function pruneStore(checkout: Checkout, commitsBefore: Commit[], { ledger, storeOf }: Services): Promise<void> {
  return storeOf(checkout).prune(() => {
    const kept = new Set(ledger.commitsIn(checkout.top));
    const isBusy = shielded > 0 || ledger.unfinishedJobs().some(({ terms }) => terms.checkout?.top === checkout.top);
    return { kept: [...kept], dropped: commitsBefore.filter((commit) => !kept.has(commit)), isBusy };
  });
}
