import type { Command } from 'commander';
import { plainText } from '../../common/text/plain';
import type { Check } from '../../insight/doctor/check';
import { type Diagnosis, diagnose } from '../../insight/doctor/doctor';
import { jsonOption } from '../shared/arguments';
import { projectHere } from '../shared/here';
import { formatCount, printWrapped } from '../terminal/layout';
import { colours, printJson } from '../terminal/output';

interface DoctorOptions {
  fix?: boolean;
  json?: boolean;
}

const MARKS: Record<Check['status'], string> = {
  ok: colours.green('ok    '),
  warning: colours.yellow('warn  '),
  failed: colours.red('FAIL  '),
};
const UNDER_MARK = '      ';

export function define(command: Command): void {
  command.option('--fix', 'repair what can be repaired safely').addOption(jsonOption()).action(printDoctor);
}

/** Prints `orchestrator doctor`, and exits 1 if a check failed. */
async function printDoctor({ fix = false, json }: DoctorOptions): Promise<void> {
  const diagnosis = await diagnose(projectHere(), process.env, fix);
  if (!diagnosis.ok) process.exitCode = 1;
  if (json) printJson(diagnosis);
  else printDiagnosis(diagnosis);
}

function printDiagnosis({ checks, repairs, unknown_tools }: Diagnosis): void {
  for (const { name, done, detail } of repairs) {
    const text = plainText(`${name}: ${done ? '' : 'not repaired: '}${detail}`);
    printWrapped(text, done ? colours.green('fixed ') : MARKS.warning);
  }
  for (const { name, status, detail, fix } of checks) {
    printWrapped(plainText(`${name}: ${detail}`), MARKS[status]);
    if (fix) printWrapped(plainText(`Fix: ${fix}`), UNDER_MARK);
  }
  if (unknown_tools.length > 0) {
    const tools = unknown_tools.map(({ tool, calls }) => `${tool} (${formatCount(calls)})`).join(', ');
    printWrapped(
      plainText(`unknown tools, which pass unless rules.lookup or rules.block names them: ${tools}`),
      'note  ',
    );
  }
}
