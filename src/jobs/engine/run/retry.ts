import type { Code } from '../../../contract/codes';

type Rule = 'back-off' | 'once-if-harmless' | 'once' | 'never';

const RULES: Record<Code, Rule> = {
  rate_limited: 'back-off',
  overloaded: 'back-off',
  network: 'back-off',
  task_timeout: 'once-if-harmless',
  tool_timeout: 'once-if-harmless',
  worker_lost: 'once-if-harmless',
  // A retry can fix these: its prompt lists the plan's errors, or it starts from the job's newer files.
  invalid_output: 'once',
  conflict: 'once',
  ok: 'never',
  task_failed: 'never',
  quota_exhausted: 'never',
  auth_failed: 'never',
  invalid_request: 'never',
  worker_not_found: 'never',
  permission_denied: 'never',
  depth_exceeded: 'never',
  circular_request: 'never',
  dependency_failed: 'never',
  cancelled: 'never',
  deadline_exceeded: 'never',
  budget_exhausted: 'never',
};

const FIRST_DELAY_MS = 2000;
const MAX_DELAY_MS = 60_000;

export interface RetryFacts {
  code: Code;
  /** How the task's earlier attempts ended. */
  earlier: readonly Code[];
  maxAttempts: number;
  isPrompt: boolean;
  isInPlace: boolean;
  madeToolCall: boolean;
  retryAfterMs?: number;
  msToDeadline: number;
  /** A random number from 0 up to 1. */
  jitter: number;
}

/** How long to wait before the next attempt, or `undefined` if the task is not retried. */
export function retryDelay(facts: RetryFacts): number | undefined {
  const { code, earlier, isInPlace } = facts;
  const rule = RULES[code];
  if (rule === 'never' || earlier.length + 1 >= facts.maxAttempts) return undefined;
  if (isInPlace && facts.madeToolCall) return undefined;
  if (rule === 'back-off') return backOff(facts);
  if (rule === 'once-if-harmless') {
    const isHarmless = facts.isPrompt && !isInPlace;
    return isHarmless && !earlier.some((before) => RULES[before] === rule) ? 0 : undefined;
  }
  return earlier.includes(code) ? undefined : 0;
}

function backOff({ earlier, jitter, retryAfterMs = 0, msToDeadline }: RetryFacts): number | undefined {
  const ceiling = Math.min(FIRST_DELAY_MS * 2 ** earlier.length, MAX_DELAY_MS);
  const delay = Math.max(retryAfterMs, (ceiling * (1 + jitter)) / 2);
  return delay < msToDeadline ? delay : undefined;
}
