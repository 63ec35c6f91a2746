import { createColors } from 'picocolors';
import { plainText } from '../text/plain';

/** Colours for standard output; none for a pipe or under NO_COLOR. */
export const colours = createColors(
  !process.env.NO_COLOR &&
    (Boolean(process.env.FORCE_COLOR) || (process.stdout.isTTY && process.env.TERM !== 'dumb')) === true,
);

export function print(text: string): void {
  process.stdout.write(`${text}\n`);
}

export function printJson(value: unknown): void {
  print(JSON.stringify(value, null, 2));
}

export function printWarning(message: string): void {
  process.stderr.write(`warning: ${plainText(message)}\n`);
}

export function printError(message: string): void {
  process.stderr.write(`error: ${plainText(message)}\n`);
}
