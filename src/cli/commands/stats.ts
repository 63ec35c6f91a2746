import { withExistingHistory } from '../../hook/history/history';
import type { Counts } from '../../hook/history/tallies';
import { NO_STATS, statsOf } from '../../insight/stats';
import { projectHere } from '../shared/here';
import { printMostDenied } from '../terminal/denied';
import { figure, printTable, printWrapped } from '../terminal/layout';
import { printJson } from '../terminal/output';

const COLUMNS: [string, keyof Counts][] = [
  ['Calls', 'calls'],
  ['Delegations', 'delegations'],
  ['Lookups', 'lookups'],
  ['Violations', 'violations'],
  ['Denied', 'denied'],
  ['Breakers', 'breakers_opened'],
];

/** Prints `orchestrator stats`. */
export function printStats({ days, json }: { days: number; json?: boolean }): void {
  const project = projectHere();
  const stats = withExistingHistory(process.env, (history) => statsOf(history, project, days)) ?? NO_STATS;
  if (json) {
    printJson({ project: project.root, ...stats });
  } else if (stats.totals.calls === 0) {
    printWrapped(`No calls were recorded here ${days === 1 ? 'today' : `in the last ${days} days`}.`);
  } else {
    printTable(
      ['Day', ...COLUMNS.map(([title]) => title)],
      [...stats.days, { date: 'Total', ...stats.totals }].map((day) => [
        day.date,
        ...COLUMNS.map(([, key]) => figure(day[key])),
      ]),
    );
    printMostDenied(stats.most_denied);
  }
}
