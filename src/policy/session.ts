import { parseRule } from '../config/rule-syntax';
import type { Level, Settings } from '../config/schema';
import { coversTool, RULE_TOOLS } from './rules';
import type { SessionState } from './types';

export const NEW_SESSION: SessionState = { recent: [], violations: [] };

/** The state after a new prompt from the person: recent lookups are forgotten, and violations are kept. */
export function startTurn(state: SessionState, typedSkill: string | undefined): SessionState {
  return { recent: [], violations: state.violations, typedSkill };
}

/** The state after a delegation, which closes the breaker and forgets recent lookups. */
export function afterDelegation(state: SessionState): SessionState {
  return { ...state, recent: [], violations: [], askedDelegation: undefined };
}

/** The violations that haven't expired. Future ones are dropped, or a clock set back would keep the breaker open. */
export function liveViolations(state: SessionState, settings: Settings, now: number): SessionState['violations'] {
  const decayMs = settings.thresholds.violation_decay_seconds * 1000;
  return state.violations.filter(({ at }) => at <= now && now - at < decayMs);
}

export function isBreakerOpen(state: SessionState, settings: Settings, now: number): boolean {
  if (turnLevel(state, settings) === 'guidance') return false;
  return liveViolations(state, settings, now).length >= settings.thresholds.circuit_breaker_violations;
}

/** The level in force: a turn that the person started with an allowed skill runs at `guidance`. */
export function turnLevel({ typedSkill }: SessionState, { level, rules }: Settings): Level {
  if (typedSkill === undefined) return level;
  const covers = (rule: string): boolean =>
    coversTool(parseRule(rule), { tools: [RULE_TOOLS.skill], texts: [typedSkill] });
  return rules.allow.some(covers) && !rules.block.some(covers) ? 'guidance' : level;
}
