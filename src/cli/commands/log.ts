import { setTimeout } from 'node:timers/promises';
import type { Command } from 'commander';
import { UserError } from '../../common/errors';
import { oneLine, plainText } from '../../common/text/plain';
import { withExistingHistory } from '../../hook/history/history';
import { type LogEntry, LogReader } from '../../insight/log';
import { localTime } from '../../insight/time';
import { reasonFor } from '../../policy/reason';
import type { Outcome } from '../../policy/types';
import { jsonOption, numberOption } from '../shared/arguments';
import { projectHere } from '../shared/here';
import { printWrapped } from '../terminal/layout';
import { colours, printJson } from '../terminal/output';

interface LogOptions {
  follow?: boolean;
  session?: string;
  limit: number;
  json?: boolean;
}

const LIMIT = { min: 1, max: 100_000, fallback: 100 };
const POLL_MS = 250;
const MAX_SESSION_ID = 80;
const OUTCOME_WIDTH = 6;

const OUTCOME_COLOURS: Record<Outcome, (text: string) => string> = {
  pass: colours.green,
  advise: colours.cyan,
  warn: colours.yellow,
  ask: colours.yellow,
  deny: colours.red,
};

export function define(command: Command): void {
  command
    .option('-f, --follow', 'keep printing new decisions')
    .option('--session <id>', 'only this session; the start of its id is enough')
    .addOption(numberOption('-n, --limit <count>', 'how many of the latest to show', LIMIT).default(LIMIT.fallback))
    .addOption(jsonOption())
    .action(printLog);
}

/** Prints the latest decisions and, with `follow`, each new one until the process is ended. */
async function printLog({ follow, session, limit, json }: LogOptions): Promise<void> {
  const project = projectHere();
  const reader = new LogReader({ project, session, limit });
  // The history is reopened for each read, so that `--follow` doesn't keep `doctor --fix` from repairing it.
  const read = (): LogEntry[] => withExistingHistory(process.env, (history) => reader.read(history)) ?? reader.skip();
  const printEntry = json ? (entry: LogEntry): void => printJson(entry, 0) : entryPrinter();
  const latest = read();
  if (!follow && !reader.hasSession) throw new UserError(`there is no session ${session}. See: orchestrator status`);
  if (json && !follow) return printJson(latest);
  if (latest.length === 0 && !json) printWrapped('No decisions have been recorded here yet.');
  latest.forEach(printEntry);
  if (!follow) return;
  process.once('SIGINT', () => process.exit(0));
  for (;;) {
    await setTimeout(POLL_MS);
    read().forEach(printEntry);
  }
}

// Returns a function that prints an entry, with a new heading whenever the day or the session changes.
function entryPrinter(): (entry: LogEntry) => void {
  let lastHeading = '';
  return (entry) => {
    const [date, time] = localTime(Date.parse(entry.time)).split(' ');
    const heading = `${date}, session ${oneLine(entry.session_id, MAX_SESSION_ID)}`;
    if (heading !== lastHeading) printWrapped(colours.bold(heading));
    lastHeading = heading;
    const outcome = OUTCOME_COLOURS[entry.outcome](entry.outcome.padEnd(OUTCOME_WIDTH));
    printWrapped(
      `${plainText(entry.summary)}  ${colours.dim(`(${plainText(reasonText(entry))})`)}`,
      `${time} ${outcome} `,
    );
    if (!entry.breaker_causes) return;
    printWrapped(
      plainText(`breaker opened by: ${entry.breaker_causes.join('; ')}`),
      `${time} ${colours.red('OPEN  ')} `,
    );
  };
}

function reasonText(entry: LogEntry): string {
  const { violation, outcome, count } = entry;
  const isCounted = violation && violation !== 'breaker' && outcome !== 'advise';
  return isCounted ? `${reasonFor(entry)}; violation ${count}` : reasonFor(entry);
}
