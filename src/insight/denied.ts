import type { Denials } from '../hook/history/tallies';

/** How many groups of denied calls a report lists. */
export const MOST_DENIED = 10;

/** A group of denied calls that the same rule would allow. */
export interface DeniedCalls {
  count: number;
  /** The latest call in the group. */
  example: string;
  reason: string;
  /** The `rules.allow` entry that would let them through, if there is one. */
  allow_rule: string | null;
}

/** Formats denials for a report. Suggests no allow rule if the person's own block rule matched, as that would win. */
export function deniedCalls({ count, summary, reason, rule }: Denials): DeniedCalls {
  return { count, example: summary, reason, allow_rule: (!reason.startsWith('matches ') && rule) || null };
}
