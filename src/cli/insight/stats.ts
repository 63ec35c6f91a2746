import { NO_STATS, statsOf } from '../../insight/stats';
import { withExistingHistory } from '../../store/history';
import type { Counts } from '../../store/history-tallies';
import { projectHere } from '../here';
import { figure, printTable, printWrapped } from '../layout';
import { printJson } from '../output';
import { printMostDenied } from './denied';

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
