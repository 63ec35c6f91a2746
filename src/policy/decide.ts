import type { Level, Settings } from '../config/schema';
import { afterDelegation, isBreakerOpen, liveViolations, turnLevel } from './session';
import type { Verdict } from './shell/model/types';
import type { Classification, Decision, Outcome, SessionState, Violation } from './types';

const REPEAT_WINDOW = 3;
const EXPLORATION_SLACK = 2;
const VIOLATION_OUTCOMES: Record<Level, Outcome> = { guidance: 'advise', moderate: 'warn', strict: 'deny' };

/** Decides a main agent's call from the session so far, and gives the session's next state. */
export function decide(
  classification: Classification,
  before: SessionState,
  settings: Settings,
  now: number,
): Decision {
  const { decisive, choice, findings } = classification;
  const { verdict } = decisive;
  const live = liveViolations(before, settings, now);
  let state: SessionState = { ...before, violations: live };
  if (verdict.class !== 'allowed' && isBreakerOpen(state, settings, now)) {
    const unchanged = { isCounted: false, openedBreaker: false, isDelegation: false };
    return { outcome: 'deny', violation: 'breaker', count: live.length, ...unchanged, state };
  }
  const level = turnLevel(state, settings);
  const violation = findViolation(verdict, state, settings);
  const outcome = violation ? VIOLATION_OUTCOMES[level] : 'pass';
  if (violation && level !== 'guidance') state.violations = withViolation(state, violation, settings, now);
  if (outcome !== 'deny') state.recent = withCall(state, verdict, settings);
  const delegation = violation ? undefined : findings.find((finding) => finding.isDelegation);
  if (delegation) state = choice ? { ...state, askedDelegation: delegation.summary } : afterDelegation(state);
  return {
    outcome: choice && outcome !== 'deny' ? 'ask' : outcome,
    violation,
    count: state.violations.length,
    isCounted: state.violations.length > live.length,
    openedBreaker: violation !== undefined && isBreakerOpen(state, settings, now),
    isDelegation: delegation !== undefined && !choice,
    state,
  };
}

function findViolation(verdict: Verdict, { recent }: SessionState, { thresholds }: Settings): Violation | undefined {
  if (verdict.class === 'allowed') return undefined;
  if (verdict.class === 'blocked') return 'blocked';
  const repeats = recent.slice(0, REPEAT_WINDOW).filter((kind) => kind === verdict.kind).length;
  // Remote queries aren't repeats: one nearly always follows another, such as a pull request's checks after its text.
  if (verdict.kind !== 'remote' && repeats >= thresholds.repeat_lookups) return 'repeat';
  const lookups = recent.slice(0, thresholds.exploration_calls + EXPLORATION_SLACK).filter(Boolean).length;
  return lookups >= thresholds.exploration_calls ? 'exploration' : undefined;
}

function withViolation(
  { violations }: SessionState,
  violation: Violation,
  { thresholds }: Settings,
  now: number,
): SessionState['violations'] {
  const isLookup = violation !== 'blocked';
  // Lookups sent in parallel count as one violation, since the model could not yet see the first warning.
  const windowMs = thresholds.rapid_sequence_window * 1000;
  const inSameBatch = isLookup && violations.some((earlier) => earlier.isLookup && now - earlier.at < windowMs);
  return inSameBatch ? violations : [...violations, { at: now, isLookup }];
}

function withCall({ recent }: SessionState, verdict: Verdict, { thresholds }: Settings): SessionState['recent'] {
  const kind = verdict.class === 'single-lookup' ? verdict.kind : null;
  return [kind, ...recent].slice(0, thresholds.exploration_calls + EXPLORATION_SLACK);
}
