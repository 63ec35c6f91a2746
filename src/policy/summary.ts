import type { ShellPart } from '../shell/types';
import { oneLine } from '../text/plain';
import { redact } from '../text/redact';

const MAX_SUMMARY = 100;
const MAX_WORDS = 16;
// Past this nothing can show in a summary, so nothing needs redacting.
const MAX_EXAMINED = 2000;
const MAX_NAME = 200;
const NOT_IN_A_NAME = /[^\w@%+=:,./~*^{}[\]-]/;
const PRINTS_ITS_ARGUMENTS = new Set(['echo', 'printf']);

/** A call in a few words, safe to store and to show. */
export function summarise(text: string): string {
  return oneLine(redact(text.slice(0, MAX_EXAMINED)), MAX_SUMMARY);
}

/** A shell part without its quoted text, which may be code or a file's contents. */
export function summarisePart({ spellings: [words], text }: ShellPart): string {
  if (!words)
    return summarise(
      text
        .slice(0, MAX_EXAMINED)
        .split(/[\n'"]/, 1)
        .join(''),
    );
  const printer = words.findIndex((word) => PRINTS_ITS_ARGUMENTS.has(word));
  const shown = words.slice(0, printer < 0 ? MAX_WORDS : printer + 1).map((word) => (isNameLike(word) ? word : '…'));
  return summarise([...shown, ...(shown.length < words.length ? ['…'] : [])].join(' '));
}

function isNameLike(word: string): boolean {
  if (word === '' || word.length > MAX_NAME) return false;
  if (!NOT_IN_A_NAME.test(word)) return true;
  // biome-ignore lint/complexity/useRegexLiterals: a literal would cost every hook call the building of its classes
  const letters = /[^ -~]/.test(word) ? new RegExp('[\\p{L}\\p{N}]', 'gu') : '';
  return !NOT_IN_A_NAME.test(word.replace(letters, ''));
}
