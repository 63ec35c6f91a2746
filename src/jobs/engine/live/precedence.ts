import type { Code, Ending } from '../../../contract/codes';

const STOPS: Code[] = ['cancelled', 'deadline_exceeded', 'budget_exhausted'];

/**
 * Chooses among endings that compete: cancellation first, then the deadline, the budget and the work's own outcome. A
 * result that is already in the ledger is never reconsidered. Retries are decided on the ending that this returns.
 */
export function prevailing(stops: readonly Ending[], own: Ending): Ending {
  const [strongest] = STOPS.flatMap((code) => stops.find((stop) => stop.code === code) ?? []);
  return strongest ?? { code: own.code, message: own.message };
}
