import { type Code, codeOfStatus, type Ending } from '../../../contract/codes';

/** What a host reports about a failed call to its model's API. */
export interface ApiFailure {
  message: string;
  status?: number;
  /** How long the API asked the host to wait before retrying. */
  retryAfterMs?: number;
  /** Set if the host itself chose not to retry. */
  isFinal?: boolean;
  /** The code to use if neither the status nor the message gives one. */
  otherwise?: Code;
}

/** A rate limit with a longer wait than this counts as an exhausted quota, and is not retried. */
export const LONGEST_WAIT_MS = 10 * 60_000;

// Codes by the text of an error, for hosts that give no status. The first match wins.
const CODES_BY_MESSAGE: [RegExp, Code][] = [
  [/rate.?limit|too many requests|usage limit|quota/i, 'rate_limited'],
  [/overloaded|high demand|at capacity|unavailable|server error/i, 'overloaded'],
  [/connect|network|fetch failed|socket|timed out|ECONN|ENOTFOUND/i, 'network'],
  [/unauthori[sz]ed|authenticat|api.?key|log ?in\b|sign ?in\b/i, 'auth_failed'],
];
const STATUS_IN_MESSAGE = /(?:status|error|code|HTTP)\W{1,3}([45]\d\d)\b/i;
// The word "quota" alone is not enough: Google also uses it for per-minute limits.
const QUOTA_WORDS =
  /(?:hit|reached) your [\w -]{1,20} limit|usage limit (?:has been )?reached|daily quota|per.?day|plan and billing/i;
const NO_CREDIT_WORDS = /credit balance is too low/i;
// Such as "try again in 3h12m5.5s" and "reset after 2 hours 5 minutes".
const WAIT_IN_MESSAGE = /(?:again|retry|resets?) (?:in|after) ((?:[\d.]{1,12} ?(?:ms|[dhms])[a-z]{0,6},? ?){1,4})/i;
const MS_BY_UNIT: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };

/** The ending of an attempt whose host gave up on the model's API. */
export function endingOfFailure(failure: ApiFailure): Ending & { retryAfterMs?: number } {
  const { message, isFinal } = failure;
  const code = codeOf(failure);
  const stated = waitInMessage(message);
  const retryAfterMs = Math.max(failure.retryAfterMs ?? 0, stated ?? 0);
  if (code !== 'rate_limited') return { code, message, retryAfterMs };
  if (retryAfterMs > LONGEST_WAIT_MS) {
    const time = new Date(Date.now() + retryAfterMs).toISOString().replace(/\.\d+/, '');
    return { code: 'quota_exhausted', message: `the quota resets at ${time}: ${message}` };
  }
  const isQuota = stated === undefined && (isFinal || QUOTA_WORDS.test(message));
  return isQuota ? { code: 'quota_exhausted', message } : { code, message, retryAfterMs };
}

function codeOf({ message, status, otherwise = 'task_failed' }: ApiFailure): Code {
  if (NO_CREDIT_WORDS.test(message)) return 'quota_exhausted';
  const known = status ?? Number(STATUS_IN_MESSAGE.exec(message)?.[1]);
  return known ? codeOfStatus(known) : (CODES_BY_MESSAGE.find(([words]) => words.test(message))?.[1] ?? otherwise);
}

function waitInMessage(message: string): number | undefined {
  const [, wait] = WAIT_IN_MESSAGE.exec(message) ?? [];
  if (!wait) return undefined;
  const parts = [...wait.toLowerCase().matchAll(/(\d+(?:\.\d+)?) ?(ms|[dhms])/g)];
  return parts.reduce((sum, [, count, unit = '']) => sum + Number(count) * (MS_BY_UNIT[unit] ?? 0), 0);
}
