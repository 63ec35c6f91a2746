import type { Checkout } from '../../../contract/changes';
import type { Dispatcher } from '../../../contract/dispatcher';
import type { Ledger } from '../../ledger/ledger';
import type { Spares } from '../../workspace/copy/spares';
import type { SnapshotStore } from '../../workspace/store/store';
import type { Clock } from './clock';

/** What the engine needs from outside. Tests supply their own dispatcher, clock and randomness. */
export interface Services {
  stateFolder: string;
  ledger: Ledger;
  dispatcher: Dispatcher;
  /** Set when attempts in workspaces run on other machines, where they can outlive this coordinator. */
  remote?: {
    /** Derives an attempt's token from its marker, so that a restarted coordinator gets the same token. */
    tokenOf(marker: string): string;
  };
  clock: Clock;
  random(): number;
  storeOf(checkout: Checkout): SnapshotStore;
  spares: Pick<Spares, 'prune'>;
  appendLog(runId: string, attemptId: string, text: string): void;
  /** Called when the ledger can't be written. Results could then be lost, so the coordinator must end. */
  onFatal(error: unknown): void;
}
