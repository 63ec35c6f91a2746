import stringWidth from 'string-width';
import wrapAnsi from 'wrap-ansi';
import { plainText } from '../../common/text/plain';
import type { DeniedCalls } from '../../insight/denied';
import { colours, print, terminalWidth } from './output';

const GAP = '  ';
const MIN_BESIDE_LEAD = 24;

/** Prints `lead` and then `text`, wrapped with a hanging indent: as wide as `lead`, or less in a narrow terminal. */
export function printWrapped(text: string, lead = ''): void {
  const width = terminalWidth();
  if (width === Number.POSITIVE_INFINITY) {
    print(lead + text);
    return;
  }
  const fitsBeside = lead === '' || width - stringWidth(lead) >= MIN_BESIDE_LEAD;
  const indent = fitsBeside ? ' '.repeat(stringWidth(lead)) : GAP;
  const lines = wrapAnsi(fitsBeside ? text : lead + text, Math.max(1, width - indent.length), { hard: true });
  print((fitsBeside ? lead : '') + lines.replaceAll('\n', `\n${indent}`));
}

/** Prints rows that each have a label and numbers. A terminal too narrow for columns gets each row as a sentence. */
export function printTable(header: string[], rows: string[][]): void {
  const all = [header, ...rows];
  const widths = header.map((_, column) => Math.max(...all.map((row) => row[column]?.length ?? 0)));
  const lines = all.map((row) =>
    row.map((cell, column) => cell[column === 0 ? 'padEnd' : 'padStart'](widths[column] ?? 0)).join(GAP),
  );
  if (lines.every((line) => line.length <= terminalWidth())) {
    lines.forEach(print);
    return;
  }
  for (const [label, ...cells] of rows) {
    printWrapped(cells.map((cell, index) => `${header[index + 1]?.toLowerCase()} ${cell}`).join(', '), `${label}: `);
  }
}

/** Prints the calls most often denied, each with the rule that would allow it. */
export function printMostDenied(denials: DeniedCalls[]): void {
  const [most] = denials;
  if (!most) return;
  const width = formatCount(most.count).length + 2;
  print('');
  printWrapped(colours.bold('Most often denied'));
  for (const { count, example, reason, allow_rule } of denials) {
    const remedy = allow_rule ? `allow with ${allow_rule}` : `${reason}; no rule allows it`;
    printWrapped(
      `${plainText(example)}  ${colours.dim(`(${plainText(remedy)})`)}`,
      `${formatCount(count).padStart(width)}  `,
    );
  }
  if (denials.some(({ allow_rule }) => allow_rule))
    printWrapped("To allow one: orchestrator config add rules.allow 'RULE'");
}

/** A count with thousands separators. */
export function formatCount(count: number): string {
  return count.toLocaleString('en');
}
