import type { CallClass } from '../../policy/shell/model/types';
import { summarise } from '../../policy/summary';
import type { Classification, Decision, Finding, Outcome } from '../../policy/types';
import { type DeniedCalls, deniedCalls, MOST_DENIED } from '../denied';

export interface ReplayCounts {
  calls: number;
  classes: Record<CallClass, number>;
  outcomes: Record<Outcome, number>;
  delegations: number;
  breakers_opened: number;
  /** The size of all the main agent's tool results, and of the results of calls that would have been denied. */
  result_bytes: { total: number; kept_out: number };
}

// A result follows its call closely, so this many calls without one were interrupted and can be forgotten.
const MAX_AWAITED = 10_000;

/** Adds up a replay. */
export class ReplayTally {
  readonly counts: ReplayCounts = {
    calls: 0,
    classes: { allowed: 0, 'single-lookup': 0, blocked: 0 },
    outcomes: { pass: 0, advise: 0, warn: 0, deny: 0, ask: 0 },
    delegations: 0,
    breakers_opened: 0,
    result_bytes: { total: 0, kept_out: 0 },
  };
  readonly skippedLines = { subagent: 0, other: 0, unreadable: 0 };
  private readonly denials = new Map<string | undefined, { count: number; latest: Finding }>();
  private readonly awaited = new Map<string, Outcome>();

  addCall(callId: string | undefined, { decisive }: Classification, decision: Decision): void {
    const { counts } = this;
    counts.calls++;
    counts.classes[decisive.verdict.class]++;
    counts.outcomes[decision.outcome]++;
    if (decision.openedBreaker) counts.breakers_opened++;
    if (decision.isDelegation) counts.delegations++;
    if (this.awaited.size >= MAX_AWAITED) this.awaited.clear();
    if (callId) this.awaited.set(callId, decision.outcome);
    if (decision.outcome !== 'deny') return;
    const count = (this.denials.get(decisive.allowRule)?.count ?? 0) + 1;
    this.denials.set(decisive.allowRule, { count, latest: decisive });
  }

  addResult(callId: string, bytes: number): void {
    const outcome = this.awaited.get(callId);
    this.awaited.delete(callId);
    if (outcome) this.counts.result_bytes.total += bytes;
    if (outcome === 'deny') this.counts.result_bytes.kept_out += bytes;
  }

  mostDenied(): DeniedCalls[] {
    return [...this.denials.values()]
      .sort((a, b) => b.count - a.count)
      .slice(0, MOST_DENIED)
      .map(({ count, latest: { allowRule: rule, summary, verdict } }) =>
        deniedCalls({ count, rule, summary, reason: summarise(verdict.reason) }),
      );
  }
}
