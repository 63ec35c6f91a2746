import { redact } from '../common/secrets/redact';
import { oneLine } from '../common/text/plain';
import type { ShellPart } from './shell/model/types';

const MAX_SUMMARY = 100;
const MAX_WORDS = 16;
// Text past this length cannot appear in a summary, so it need not be redacted.
const MAX_EXAMINED = 2000;
const MAX_NAME = 200;
const NOT_IN_A_NAME = /[^\w@%+=:,./~*^{}[\]-]/;
const PRINTS_ITS_ARGUMENTS = new Set(['echo', 'printf']);
// These programs take scripts that need no quotes and look like paths, such as `s/old/new/`.
const TAKES_A_SCRIPT = new Set(['sed', 'gsed', 'perl', 'sd']);
const OPTION_OR_LINES = /^(?:-[A-Za-z]{1,3}|--[a-z-]+|-i\.\w+|[\d,]+[pdq])$/;
const ASSIGNED_VALUE = /^((?:--?[\w-]+=)?\w+=).+/;
// A setting's name whose secret value is the next word, as in `aws configure set aws_secret_access_key VALUE`.
const SECRET_KEY = /[_.](?:auth|access_|api_?)(?:token|key)$|[_.](?:token|secret|password)$/i;

/** A call in a few words, safe to store and to show. */
export function summarise(text: string): string {
  return oneLine(redact(text.slice(0, MAX_EXAMINED)), MAX_SUMMARY);
}

/** A shell part without its quoted text, scripts and assigned values, which may be code, contents or secrets. */
export function summarisePart(part: ShellPart): string {
  const [words] = part.spellings;
  if (!words) return summarise(part.text.split(/[\n'"]/, 1).join(''));
  const printer = words.findIndex((word) => PRINTS_ITS_ARGUMENTS.has(word));
  const shown = words.slice(0, printer < 0 ? MAX_WORDS : printer + 1).map((word, index) => {
    const isHidden = mayBeScript(part, word, words.length - index) || SECRET_KEY.test(words[index - 1] ?? '');
    return isNameLike(word) && !isHidden ? word.replace(ASSIGNED_VALUE, '$1…') : '…';
  });
  return summarise([...shown, ...(shown.length < words.length ? ['…'] : [])].join(' '));
}

// `fromEnd` is the word's position from the end, which stays the same when wrappers such as `sudo` are removed.
function mayBeScript({ spellings, files }: ShellPart, word: string, fromEnd: number): boolean {
  const command = spellings.at(-1) ?? [];
  if (!TAKES_A_SCRIPT.has(command[0] ?? '') || fromEnd >= command.length || OPTION_OR_LINES.test(word)) return false;
  return !files?.paths.some((path) => path.endsWith(word));
}

function isNameLike(word: string): boolean {
  if (word === '' || word.length > MAX_NAME) return false;
  if (!NOT_IN_A_NAME.test(word)) return true;
  // biome-ignore lint/complexity/useRegexLiterals: a literal's Unicode classes would be built in every hook call
  const letters = /[^ -~]/.test(word) ? new RegExp('[\\p{L}\\p{N}]', 'gu') : '';
  return !NOT_IN_A_NAME.test(word.replace(letters, ''));
}
