import { statSync } from 'node:fs';
import { setFlagsFromString } from 'node:v8';
import type { Command } from 'commander';
import prettyBytes from 'pretty-bytes';
import { codeOf, messageOf, UserError } from '../../common/errors';
import { plainText } from '../../common/text/plain';
import type { Level } from '../../config/schema';
import { projectTranscripts, transcriptsFolder, transcriptsIn } from '../../hosts/claude/transcript-files';
import { Replay } from '../../insight/replay/replay';
import { jsonOption, levelOption } from '../shared/arguments';
import { projectHere, settingsOf } from '../shared/here';
import { formatCount, printMostDenied, printTable, printWrapped } from '../terminal/layout';
import { counted, print, printJson } from '../terminal/output';

interface ReplayOptions {
  level?: Level;
  json?: boolean;
}

const ESTIMATE = 'This is an estimate: after a denial the agent would have acted differently. Nothing was recorded.';

export function define(command: Command): void {
  command
    .argument('[files...]', "transcripts; by default this project's own")
    .addOption(levelOption())
    .addOption(jsonOption())
    .action(printReplay);
}

/** Prints how this project's policy would have judged the calls in `paths`, by default in the project's transcripts. */
function printReplay(paths: string[], options: ReplayOptions): void {
  // A replay makes mostly garbage. By default V8 would let the heap grow to four times the live data.
  setFlagsFromString('--heap-growing-percent=30');
  const project = projectHere();
  const { settings } = settingsOf(project);
  const { level = settings.level } = options;
  const files = paths.length > 0 ? paths.flatMap(filesAt) : projectTranscripts(project, process.env);
  const replay = new Replay({ ...settings, level }, process.env);
  for (const file of files) {
    const isTranscript = reading(file, () => replay.add(file));
    if (!isTranscript && paths.includes(file)) {
      throw new UserError(`${file} is not a Claude Code transcript: expected one JSON object a line, in UTF-8`);
    }
  }
  if (options.json) {
    const { tally, sessionCount: sessions } = replay;
    const details = { most_denied: tally.mostDenied(), skipped_lines: tally.skippedLines, note: ESTIMATE };
    printJson({ level, files: files.length, sessions, ...tally.counts, ...details });
  } else if (files.length === 0) {
    const where = paths.join(', ') || `${transcriptsFolder(process.env)} for this project`;
    printWrapped(plainText(`There are no transcripts in ${where}. Name some: orchestrator replay FILE…`));
  } else {
    printReport(replay, level);
  }
}

function filesAt(path: string): string[] {
  return reading(path, () => (statSync(path).isDirectory() ? transcriptsIn(path) : [path]));
}

function reading<Result>(path: string, read: () => Result): Result {
  try {
    return read();
  } catch (error) {
    throw codeOf(error) ? new UserError(`${path} cannot be read: ${messageOf(error)}`) : error;
  }
}

function printReport({ tally, sessionCount }: Replay, level: Level): void {
  const { calls, classes, outcomes, breakers_opened, result_bytes } = tally.counts;
  const share = (part: number, whole: number): string => `${Math.round((100 * part) / (whole || 1))}%`;
  const rows = (counts: [string, number][]): string[][] =>
    counts.map(([name, count]) => [name, formatCount(count), share(count, calls)]);
  printWrapped(
    `${counted(calls, 'call', formatCount)} of the main agent in ${counted(sessionCount, 'session', formatCount)}, at level ${level}.`,
  );
  print('');
  printTable(['Class', 'Calls', 'Share'], rows(Object.entries(classes)));
  print('');
  printTable(['Decision', 'Calls', 'Share'], rows(Object.entries(outcomes).filter(([, count]) => count > 0)));
  printMostDenied(tally.mostDenied());
  print('');
  const { kept_out, total } = result_bytes;
  printWrapped(`The breaker would have opened ${counted(breakers_opened, 'time', formatCount)}.`);
  printWrapped(
    `${prettyBytes(kept_out)} of ${prettyBytes(total)} of tool results (${share(kept_out, total)}) would have stayed out of the main context.`,
  );
  const { unreadable } = tally.skippedLines;
  if (unreadable > 0) printWrapped(`${counted(unreadable, 'line', formatCount)} could not be read.`);
  printWrapped(ESTIMATE);
}
