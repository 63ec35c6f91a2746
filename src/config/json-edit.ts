import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { writeFileSync } from 'atomically';
import { applyEdits, type JSONPath, modify } from 'jsonc-parser';
import { messageOf, UserError } from '../errors';
import { PRIVATE_FILE, PRIVATE_FOLDER } from './folders';

/** Sets one value (`undefined` removes it), keeping the text's comments, indentation and line ends. */
export function editJson(text: string, path: JSONPath, value: unknown): string {
  const mark = text.startsWith('\ufeff') ? '\ufeff' : '';
  const body = text.slice(mark.length).trim() ? text.slice(mark.length) : '{}\n';
  const indent = /^[ \t]+(?=")/m.exec(body)?.[0] ?? '  ';
  const formattingOptions = { insertSpaces: !indent.includes('\t'), tabSize: indent.length };
  return mark + applyEdits(body, modify(body, path, value, { formattingOptions }));
}

/** Replaces a file atomically, through a symbolic link too. A private file is the person's alone to read. */
export function writeTextFile(file: string, text: string, { isPrivate = false } = {}): void {
  try {
    mkdirSync(dirname(file), { recursive: true, ...(isPrivate && { mode: PRIVATE_FOLDER }) });
    writeFileSync(file, text, isPrivate ? { mode: PRIVATE_FILE } : {});
  } catch (error) {
    throw new UserError(`${file} cannot be written: ${messageOf(error)}`);
  }
}
