import type { Denials } from '../hook/history/tallies';

/** How many sorts of denied call a report lists. */
export const MOST_DENIED = 10;

export interface DeniedCalls {
  count: number;
  /** The latest of them. */
  example: string;
  reason: string;
  /** The `rules.allow` entry that would let them through, if there is one. */
  allow_rule: string | null;
}

/** Denials for a report. No rule is offered against one of the person's own, which would beat it. */
export function deniedCalls({ count, summary, reason, rule }: Denials): DeniedCalls {
  return { count, example: summary, reason, allow_rule: (!reason.startsWith('matches ') && rule) || null };
}
