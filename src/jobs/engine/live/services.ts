import type { Checkout } from '../../../contract/changes';
import type { Dispatcher } from '../../../contract/dispatcher';
import type { Ledger } from '../../ledger/ledger';
import type { SnapshotStore } from '../../workspace/store';
import type { Clock } from './clock';

/** What the lifecycle needs from outside. */
export interface Services {
  ledger: Ledger;
  dispatcher: Dispatcher;
  /** Set when attempts in workspaces run on other machines, where they can outlive this coordinator. */
  remote?: {
    /** An attempt's token, which the next coordinator arrives at too. */
    tokenOf(marker: string): string;
  };
  clock: Clock;
  random(): number;
  storeOf(checkout: Checkout): SnapshotStore;
  appendLog(runId: string, attemptId: string, text: string): void;
  /** The ledger can't be written: nothing more can be promised, so the coordinator must end. */
  onFatal(error: unknown): void;
}
