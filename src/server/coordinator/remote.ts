// What a coordinator knows of a fleet. BullMQ itself is in src/fleet/, which only `serve --queue` loads.
import { createHmac } from 'node:crypto';
import { UserError } from '../../common/errors';
import { KEY_PREFIX } from '../../config/api-access';
import type { Dispatcher } from '../../contract/dispatcher';
import type { Services } from '../../jobs/engine/live/services';
import type { Ledger } from '../../jobs/ledger/ledger';
import type { Route } from '../api/routing/route';

/** How long one bundle may take. */
export const TRANSFER_MS = 30 * 60_000;

/** What a coordinator has on its own machine. */
export interface LocalParts extends Pick<Services, 'ledger' | 'storeOf'> {
  /** The state folder. */
  folder: string;
  executor: Dispatcher;
}

/** Gives the dispatcher that reaches other machines, and the routes that they call. */
export type JoinFleet = (local: LocalParts) => { dispatcher: Dispatcher; routes: Route[] };

/** Tokens that a coordinator with the same key arrives at again, though none is written down. */
export function lastingTokens(ownerKey: string): Services['remote'] {
  return { tokenOf: (marker) => KEY_PREFIX + createHmac('sha256', ownerKey).update(`token ${marker}`).digest('hex') };
}

/** A coordinator that nobody asked for must not write off work that other machines are still doing. */
export function refuseToAbandonRemoteWork(ledger: Ledger): void {
  const job = ledger.unfinishedJobs().find(({ id }) => ledger.fleet.roundOf(id));
  if (!job) return;
  throw new UserError(
    `job ${job.runId} is with remote workers. Start orchestrator serve again: with --queue to go on, without it to end the job`,
  );
}
