// The coordinator's interface to remote workers. BullMQ is in ../fleet/, which only `serve --queue` loads.
import { createHmac } from 'node:crypto';
import { UserError } from '../../common/errors';
import { KEY_PREFIX } from '../../config/api-access';
import type { Dispatcher } from '../../contract/dispatcher';
import type { Services } from '../../jobs/engine/live/services';
import type { Ledger } from '../../jobs/ledger/ledger';
import type { Route } from '../api/routing/route';

/** How long the transfer of one git bundle may take. */
export const TRANSFER_MS = 30 * 60_000;

/** The coordinator's local parts that the fleet needs. */
export interface LocalParts extends Pick<Services, 'ledger' | 'storeOf'> {
  /** The state folder. */
  folder: string;
  executor: Dispatcher;
}

/** Creates the dispatcher that reaches remote workers, and the routes that they call. */
export type JoinFleet = (local: LocalParts) => { dispatcher: Dispatcher; routes: Route[] };

/** Derives workers' tokens from the owner key, so that they stay valid after a restart without being stored. */
export function restartSafeTokens(ownerKey: string): Services['remote'] {
  return { tokenOf: (marker) => KEY_PREFIX + createHmac('sha256', ownerKey).update(`token ${marker}`).digest('hex') };
}

/** A coordinator started on demand has no queue, so its recovery would fail jobs that remote workers still run. */
export function refuseToAbandonRemoteWork(ledger: Ledger): void {
  const job = ledger.unfinishedJobs().find(({ id }) => ledger.fleet.roundOf(id));
  if (!job) return;
  throw new UserError(
    `job ${job.runId} is with remote workers. Start orchestrator serve again: with --queue to go on, without it to end the job`,
  );
}
