import type { Command } from 'commander';
import { withExistingHistory } from '../../hook/history/history';
import type { Counts } from '../../hook/history/tallies';
import { NO_STATS, statsOf } from '../../insight/stats';
import { jsonOption, numberOption } from '../shared/arguments';
import { projectHere } from '../shared/here';
import { formatCount, printMostDenied, printTable, printWrapped } from '../terminal/layout';
import { printJson } from '../terminal/output';

const DAYS_KEPT = 30;
const COLUMNS: [string, keyof Counts][] = [
  ['Calls', 'calls'],
  ['Delegations', 'delegations'],
  ['Lookups', 'lookups'],
  ['Violations', 'violations'],
  ['Denied', 'denied'],
  ['Breakers', 'breakers_opened'],
];

export function define(command: Command): void {
  const days = numberOption('--days <count>', 'how far to look back', { min: 1, max: DAYS_KEPT });
  command.addOption(days.default(DAYS_KEPT)).addOption(jsonOption()).action(printStats);
}

function printStats({ days, json }: { days: number; json?: boolean }): void {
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
        ...COLUMNS.map(([, key]) => formatCount(day[key])),
      ]),
    );
    printMostDenied(stats.most_denied);
  }
}
