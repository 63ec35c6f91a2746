import type { Command } from 'commander';
import { messageOf, UserError } from '../../common/errors';
import { forEachLine } from '../../common/text/lines';
import { plainText } from '../../common/text/plain';
import { DEFAULT_HOST, type HostName } from '../../config/hosts';
import { type Explanation, explainCommandLine, explainPayload } from '../../hook/explain';
import type { CallClass } from '../../policy/shell/model/types';
import { hostOption, jsonOption } from '../shared/arguments';
import { colours, print, printJson } from '../terminal/output';

interface ExplainOptions {
  host: HostName;
  json?: boolean;
  jsonl?: boolean;
}

const CLASS_COLOURS: Record<CallClass, (text: string) => string> = {
  allowed: colours.green,
  'single-lookup': colours.yellow,
  blocked: colours.red,
};

export function define(command: Command): void {
  command
    .argument('[command]')
    .option('--jsonl', 'read hook payloads, one a line, and print one object a line')
    .addOption(jsonOption())
    .addOption(hostOption().default(DEFAULT_HOST))
    .action(async (line: string | undefined, { host, json, jsonl }: ExplainOptions) => {
      if ((line === undefined) === !jsonl) throw new UserError("give either one quoted 'COMMAND' or --jsonl");
      if (line === undefined) return explainLines(host);
      const explanation = explainCommandLine(host, line, process.cwd(), process.env);
      return json ? printJson(explanation) : printExplanation(explanation);
    });
}

function explainLines(host: HostName): Promise<void> {
  let number = 0;
  return forEachLine(process.stdin, (line) => {
    number += 1;
    if (line.trim() === '') return;
    try {
      print(JSON.stringify(explainPayload(host, line, process.cwd(), process.env)));
    } catch (error) {
      // A bad line gets an object too, so that the output stays in step with the input.
      const reason = `line ${number}: ${messageOf(error)}`;
      print(JSON.stringify({ class: null, reason, error: reason }));
      process.exitCode = 1;
    }
  });
}

function printExplanation({ class: callClass, kind, reason, parts }: Explanation): void {
  print(`${CLASS_COLOURS[callClass](colours.bold(callClass))}${kind ? ` (${kind})` : ''}: ${plainText(reason)}`);
  for (const part of parts) {
    const label = CLASS_COLOURS[part.class](part.class.padEnd('single-lookup'.length));
    print(`  ${label}  ${part.text}  ${colours.dim(plainText(part.reason))}`);
    if (part.allow_rule)
      print(colours.dim(plainText(`    rules.allow entry that lets it through: ${part.allow_rule}`)));
  }
}
