import type { Outcome, Violation } from './types';

const VIOLATION_REASONS: Record<Exclude<Violation, 'blocked'>, string> = {
  repeat: 'repeats a lookup',
  exploration: 'is one lookup too many',
  breaker: 'came while the breaker was open',
};

/** Why a recorded call got its outcome, as `log` and the dashboard show it. */
export function reasonFor(call: { outcome: Outcome; violation: Violation | null; reason: string }): string {
  const { outcome, violation, reason } = call;
  return !violation || violation === 'blocked' || outcome === 'ask' ? reason : VIOLATION_REASONS[violation];
}
