export const MASK = '[redacted]';

const SHORTEST_GENERATED = 16;
const TOKEN_CHARACTERS = /^[\w+/.~:|%-]+={0,2}$/;
// The longest group of a UUID has 12 characters. Names, dates and versions are broken up sooner.
const UNBROKEN_RUN = /[A-Za-z\d]{12}/;
const PIECE = /[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g;
const UNPRONOUNCEABLE = /^[^aeiouy]+$|[^aeiouy]{6}|q[^ul]/i;
const SHORTEST_WORD = 3;
/** A name is mostly words, with few numbers among them. */
const LEAST_SHARE_OF_WORDS = 0.6;
const MOST_NUMBERS = 2;
/** Random letters change case more often than the words of a name do. */
const LEAST_MEAN_PIECE = 3;
const MIXED_CASE = /(?=[A-Za-z\d]{6})[a-z]\d{0,4}[A-Z]/;

/** One word of up to 13 letters, which is enough for `administrator` and `elasticsearch`. */
const ONE_WORD = /^(?:[A-Z]?[a-z]{1,13}|[A-Z]{1,13})$/;
const PATH_START = /^(?:\.{0,2}\/|~\/|[A-Za-z]:[\\/])[\w.@-]/;
const FILE_ENDING = /^[\w./@-]+\.(?:pem|key|crt|pub|p8|p12|pfx|jks|json|ya?ml|txt|env|gpg|asc)$/;
const BASE64 = /^[A-Za-z\d+/]+=*$/;
const PLACEHOLDER = /^(?:\*+|\.{3}|\u2026|x{3,}|X{3,}|<[\w -]+>|%\w+%|%[a-z]|%\(\w+\)s|[$#]?\{[\w .:-]*\}|\{\{.*\}\})$/;
const ADDRESS = /^[a-z][a-z\d+]*:\/\//;

/** Whether a value reads as random characters, and not as a name, a number or a date. */
export function looksGenerated(value: string): boolean {
  if (value.length < SHORTEST_GENERATED || !TOKEN_CHARACTERS.test(value)) return false;
  const pieces = value.match(PIECE) ?? [];
  const length = pieces.join('').length;
  if (MIXED_CASE.test(value) && length < pieces.length * LEAST_MEAN_PIECE) return true;
  const numbers = pieces.filter((piece) => /\d/.test(piece));
  if (numbers.length === pieces.length || !UNBROKEN_RUN.test(value)) return false;
  const words = pieces.filter((piece) => piece.length >= SHORTEST_WORD && !UNPRONOUNCEABLE.test(piece));
  return numbers.length > MOST_NUMBERS || words.join('').length < length * LEAST_SHARE_OF_WORDS;
}

/** Whether a value is one word, such as `postgres`, which ordinary text may hold too. */
export function isOrdinaryWord(value: string): boolean {
  return ONE_WORD.test(value) && !UNPRONOUNCEABLE.test(value);
}

/** Whether a value is only words with `-`, `_` or `.` between them, such as `app_test`. */
export function isMadeOfWords(value: string): boolean {
  return value.split(/[-_.]/).every((word) => word.length < SHORTEST_WORD || isOrdinaryWord(word));
}

/** Whether a value is a path or an address. A base64 key that starts with a slash is not a path. */
export function isLocation(value: string): boolean {
  if (PATH_START.test(value)) return !(BASE64.test(value) && looksGenerated(value));
  return FILE_ENDING.test(value) || ADDRESS.test(value);
}

/** Whether a value is only a placeholder: `****`, `<password>`, `%s`. */
export function isPlaceholder(value: string): boolean {
  return PLACEHOLDER.test(value);
}
