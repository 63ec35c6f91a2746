import type { Project } from '../config/project';
import type { History } from '../hook/history/history';
import { type Counts, countsBetween, mostDenied } from '../hook/history/tallies';
import { type DeniedCalls, deniedCalls, MOST_DENIED } from './denied';
import { localTime } from './time';

export interface Stats {
  totals: Counts;
  /** Days in the person's time zone, oldest first. A day without calls is left out. */
  days: ({ date: string } & Counts)[];
  most_denied: DeniedCalls[];
}

export const NO_STATS: Stats = {
  totals: { calls: 0, delegations: 0, lookups: 0, violations: 0, denied: 0, breakers_opened: 0 },
  days: [],
  most_denied: [],
};

/** The hook's counts for a project over the last `dayCount` days, including today. */
export function statsOf(history: History, project: Project, dayCount: number): Stats {
  const now = new Date();
  const midnight = (day: number): number =>
    new Date(now.getFullYear(), now.getMonth(), now.getDate() - dayCount + 1 + day).getTime();
  const days = Array.from({ length: dayCount }, (_, day) => ({
    date: localTime(midnight(day)).replace(/ .*/, ''),
    ...countsBetween(history, project, midnight(day), midnight(day + 1)),
  }));
  return {
    totals: countsBetween(history, project, midnight(0), midnight(dayCount)),
    days: days.filter(({ calls }) => calls > 0),
    most_denied: mostDenied(history, project, midnight(0), MOST_DENIED).map(deniedCalls),
  };
}
