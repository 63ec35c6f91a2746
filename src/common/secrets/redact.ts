import { maskRecognised } from './patterns';
import { MASK } from './values';

// Part of every secret that can be recognised. Setting up the patterns is a cost that most cold hook calls are spared.
const SECRET_HINT = /[\w.-]{19}|[:=]|eyJ|bearer|key|pass|token|secret|identified|login|mysql|mariadb|mongo|-cli/i;
// As a terminal gets them, or escaped in JSON. grep ends each of its own with an order to erase the line.
// biome-ignore lint/suspicious/noControlCharactersInRegex: colour codes start with the escape character
const COLOUR_CODE = /(?:\u001b|\\u001b)(?:\[[\d;:]{0,64}[mK]|\(B)/g;

/** Masks keys, tokens and passwords: those of a well-known shape or place, and each of `knownSecrets`. */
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
