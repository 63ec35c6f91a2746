// Control characters move the cursor or start escape sequences; direction overrides reorder what is shown.
const UNPRINTABLE = /[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu;
// biome-ignore lint/suspicious/noControlCharactersInRegex: colour codes start with the escape character
const COLOUR_CODE = /\u001b\[[\d;]{0,64}m/g;

/** Other people's text, made safe to print on a terminal. Keeps line breaks and tabs. */
export function plainText(text: string): string {
  return text.replace(COLOUR_CODE, '').replace(UNPRINTABLE, '');
}

/** Other people's text as one printable line of at most `limit` characters. */
export function oneLine(text: string, limit: number): string {
  return truncate(plainText(text.replace(/\s+/g, ' ')).trim(), limit);
}

/** Cuts to `limit` characters, the ellipsis included, and never through a surrogate pair. */
export function truncate(text: string, limit: number): string {
  if (text.length <= limit) return text;
  return `${text.slice(0, Math.max(0, limit - 1)).replace(/[\ud800-\udbff]$/, '')}…`;
}
