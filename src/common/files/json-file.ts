import { isUtf8 } from 'node:buffer';
import { readFileSync, statSync } from 'node:fs';
import { type JSONVisitor, parse, printParseErrorCode, visit } from 'jsonc-parser';
import { messageOf, UserError } from '../errors';

const MAX_FILE_BYTES = 1024 * 1024;
const MAX_NESTING = 64;
const LENIENT = { allowTrailingComma: true, allowEmptyContent: true };

/** A small text file's content, with any byte-order mark. `undefined` if the file doesn't exist. */
export function readTextFile(file: string): string | undefined {
  try {
    const stats = statSync(file, { throwIfNoEntry: false });
    if (!stats) return undefined;
    if (stats.isDirectory() || stats.isCharacterDevice()) throw new Error('it is not a file');
    if (stats.size > MAX_FILE_BYTES) throw new Error('it is over the limit of 1 MiB');
    const bytes = readFileSync(file);
    if (!isUtf8(bytes)) throw new Error('it is not valid UTF-8');
    return bytes.toString();
  } catch (error) {
    throw new UserError(`${file} cannot be read: ${messageOf(error)}`);
  }
}

/** Parses JSON that may have a byte-order mark, comments or trailing commas. An empty text gives `undefined`. */
export function parseJsonText(text: string, file: string): unknown {
  const body = text.replace(/^\ufeff/, '');
  refuseBadJson(body, file);
  return parse(body, undefined, LENIENT);
}

// Checked before `parse`, which would recurse without limit and go on after the first error.
function refuseBadJson(body: string, file: string): void {
  let depth = 0;
  const enter = (): void => {
    if (++depth > MAX_NESTING) throw new UserError(`${file} is nested deeper than ${MAX_NESTING}`);
  };
  const leave = (): void => void depth--;
  const onError: JSONVisitor['onError'] = (error, _offset, _length, line) => {
    throw new UserError(`${file} is not valid JSON: ${printParseErrorCode(error)} on line ${line + 1}`);
  };
  visit(body, { onObjectBegin: enter, onArrayBegin: enter, onObjectEnd: leave, onArrayEnd: leave, onError }, LENIENT);
}

/** The value of a strict JSON text, or `undefined` if the text is not valid. */
export function tryParseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Whether a text is JSON without comments or trailing commas. */
export function isStrictJson(text: string): boolean {
  return tryParseJson(text.trim()) !== undefined;
}

/** A settings file's top-level object; an absent or empty file is an empty object. */
export function readJsonObject(file: string): Record<string, unknown> {
  return parseJsonObject(readTextFile(file) ?? '', file);
}

export function parseJsonObject(text: string, file: string): Record<string, unknown> {
  const value = parseJsonText(text, file) ?? {};
  if (!isRecord(value)) throw new UserError(`${file} must hold a JSON object`);
  return value;
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
