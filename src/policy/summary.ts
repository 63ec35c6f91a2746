import type { ShellPart } from '../shell/types';
import { oneLine } from '../text/plain';
import { redact } from '../text/redact';

const MAX_SUMMARY = 100;
const MAX_WORDS = 16;
// Past this nothing can show in a summary, so nothing needs redacting.
const MAX_EXAMINED = 2000;
const NAME_LIKE = /^[\p{L}\p{N}_@%+=:,./~*^{}[\]-]{1,200}$/u;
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
  const shown = words
    .slice(0, printer < 0 ? MAX_WORDS : printer + 1)
    .map((word) => (NAME_LIKE.test(word) ? word : '…'));
  return summarise([...shown, ...(shown.length < words.length ? ['…'] : [])].join(' '));
}
