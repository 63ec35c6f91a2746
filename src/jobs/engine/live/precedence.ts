import type { Code, Ending } from '../../../contract/codes';

const STOPS: Code[] = ['cancelled', 'deadline_exceeded', 'budget_exhausted'];

/**
 * The one order among endings that race: cancellation, the deadline, the budget, then the work's own outcome. A
 * result that is already committed is never put to it again, and a retry is considered only for what it returns.
 */
export function prevailing(stops: readonly Ending[], own: Ending): Ending {
  const [strongest] = STOPS.flatMap((code) => stops.find((stop) => stop.code === code) ?? []);
  return strongest ?? { code: own.code, message: own.message };
}
