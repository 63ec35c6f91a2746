import { maskRecognised } from './patterns';
import { MASK } from './values';

// Matches any text with a recognisable secret. This quick test saves most cold hook calls from compiling the patterns.
const SECRET_HINT = /[\w.-]{19}|[:=]|eyJ|bearer|key|pass|token|secret|identified|login|mysql|mariadb|mongo|-cli/i;
// Colour codes, raw or escaped in JSON. grep follows each of its codes with `[K`, which erases the rest of the line.
// biome-ignore lint/suspicious/noControlCharactersInRegex: colour codes start with the escape character
const COLOUR_CODE = /(?:\u001b|\\u001b)(?:\[[\d;:]{0,64}[mK]|\(B)/g;

/** Masks each of `knownSecrets`, and the keys, tokens and passwords that their format or context reveals. */
export function redact(text: string, knownSecrets: readonly string[] = []): string {
  if (!text.includes('\u001b') && !text.includes('\\u001b')) return maskSecrets(text, knownSecrets);
  // Colour codes would split a name from its value. Only the lines in which something is masked lose them.
  const coloured = new Map(text.split('\n').map((line) => [line.replace(COLOUR_CODE, ''), line]));
  const plain = text.replace(COLOUR_CODE, '');
  const masked = maskSecrets(plain, knownSecrets);
  if (masked === plain) return text;
  return masked
    .split('\n')
    .map((line) => coloured.get(line) ?? line)
    .join('\n');
}

function maskSecrets(text: string, knownSecrets: readonly string[]): string {
  const withoutKnown = knownSecrets.reduce((rest, secret) => rest.replaceAll(secret, MASK), text);
  return SECRET_HINT.test(withoutKnown) ? maskRecognised(withoutKnown) : withoutKnown;
}
