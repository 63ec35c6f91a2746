import { createColors } from 'picocolors';
import { plainText } from '../../common/text/plain';

/** Colours for standard output; none for a pipe or under NO_COLOR. */
export const colours = createColors(
  !process.env.NO_COLOR &&
    (Boolean(process.env.FORCE_COLOR) || (process.stdout.isTTY && process.env.TERM !== 'dumb')) === true,
);

// Control characters that JSON.stringify does not escape, but that a terminal acts on.
const RAW_CONTROLS = /[\u007f-\u009f\u202a-\u202e\u2066-\u2069]/g;

export function print(text: string): void {
  process.stdout.write(`${text}\n`);
}

/** Prints JSON, on one line if `indent` is 0. */
export function printJson(value: unknown, indent = 2): void {
  const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  print(JSON.stringify(value, null, indent).replace(RAW_CONTROLS, escaped));
}

export function printWarning(message: string): void {
  process.stderr.write(`warning: ${plainText(message)}\n`);
}

export function printError(message: string): void {
  process.stderr.write(`error: ${plainText(message)}\n`);
}

/** The columns that output may fill. A pipe has no limit, unless COLUMNS gives one. */
export function terminalWidth(): number {
  const width = process.stdout.columns || Number(process.env.COLUMNS);
  return width > 0 ? width : Number.POSITIVE_INFINITY;
}

/** A count with its noun, such as "2 files". `format` writes the number. */
export function counted(count: number | null, noun: string, format: (count: number) => string = String): string {
  return count === null ? `${noun}s unknown` : `${format(count)} ${noun}${count === 1 ? '' : 's'}`;
}
