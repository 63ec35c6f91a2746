// Control characters move the cursor or start escape sequences; direction overrides reorder what is shown.
// biome-ignore lint/suspicious/noControlCharactersInRegex: the pattern is meant to find control characters
const UNPRINTABLE = /[\u0000-\u0008\u000b-\u001f\u007f-\u009f\u202a-\u202e\u2066-\u2069]/g;
// biome-ignore lint/suspicious/noControlCharactersInRegex: colour codes start with the escape character
const COLOUR_CODE = /\u001b\[[\d;]{0,64}m/g;
const START_SHARE = 0.25;

/** Makes untrusted text safe to print on a terminal. Keeps line breaks and tabs. */
export function plainText(text: string): string {
  return text.replace(COLOUR_CODE, '').replace(UNPRINTABLE, '');
}

/** Turns untrusted text into one printable line of at most `limit` characters. */
export function oneLine(text: string, limit: number): string {
  return truncate(plainText(text.replace(/\s+/g, ' ')).trim(), limit);
}

/** Cuts to `limit` characters, the ellipsis included, and never through a surrogate pair. */
export function truncate(text: string, limit: number): string {
  if (text.length <= limit) return text;
  return `${text.slice(0, Math.max(0, limit - 1)).replace(/[\ud800-\udbff]$/, '')}…`;
}

/** Cuts to `limit` characters by leaving out the middle. The end gets the most room, since errors appear there. */
export function withoutMiddle(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const start = truncate(text, Math.ceil(limit * START_SHARE));
  return start + text.slice(text.length - limit + start.length).replace(/^[\udc00-\udfff]/, '');
}
