import { rm } from 'node:fs/promises';
import type { Checkout } from '../../../contract/changes';
import type { JobRecord } from '../../../contract/records';
import { attemptFolders, attemptsWithFolders, discard } from '../../executor/attempt-folders';
import { runFolder } from '../../ledger/logs';
import type { Services } from '../live/services';
import { changesOf } from './changes';

const DAY_MS = 86_400_000;

/** Removes runs that ended long enough ago. A run with unapplied changes is kept unless `evenUnapplied` is set. */
export async function prune(
  services: Services,
  state: string,
  olderThanDays: number,
  evenUnapplied: boolean,
): Promise<{ removed: string[]; kept_unapplied: string[] }> {
  const { ledger, storeOf } = services;
  const old = ledger.runsEndedBefore(Date.now() - olderThanDays * DAY_MS);
  const unsaved = attemptsWithFolders(state).map((id) => ({ id, runId: ledger.runOfAttempt(id) }));
  const hasUnapplied = (job: JobRecord): boolean =>
    unsaved.some(({ runId }) => runId === job.id) || changesOf(job, services).some((change) => !change.applied);
  const kept = new Set(old.filter((job) => !evenUnapplied && !job.discardedAt && hasUnapplied(job)));
  const removed = old.filter((job) => !kept.has(job));
  ledger.transaction(() => {
    for (const { id } of removed) ledger.removeRun(id);
  });
  const byCheckout = new Map<string, { checkout: Checkout; ids: string[] }>();
  for (const { id, terms } of removed) {
    await rm(runFolder(state, id), { recursive: true, force: true });
    for (const attempt of unsaved.filter(({ runId }) => runId === id))
      await discard(attemptFolders(state, attempt.id).own);
    if (!terms.checkout) continue;
    const group = byCheckout.get(terms.checkout.top) ?? { checkout: terms.checkout, ids: [] };
    group.ids.push(id);
    byCheckout.set(terms.checkout.top, group);
  }
  for (const { checkout, ids } of byCheckout.values()) await storeOf(checkout).forget(ids);
  return { removed: removed.map(({ id }) => id), kept_unapplied: [...kept].map(({ id }) => id) };
}
