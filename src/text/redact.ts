import { MASK } from './mask';
import { maskRecognised } from './secret-patterns';

// Part of every secret that can be recognised. Setting up the patterns is a cost that most cold hook calls are spared.
const SECRET_HINT = /[\w.-]{19}|[:=]|eyJ|bearer|key|pass|token|secret|login|mysql|mariadb|mongo|-cli/i;

/** Masks keys, tokens and passwords: those of a well-known shape or place, and each of `knownSecrets`. */
export function redact(text: string, knownSecrets: readonly string[] = []): string {
  const withoutKnown = knownSecrets.reduce((rest, secret) => rest.replaceAll(secret, MASK), text);
  return SECRET_HINT.test(withoutKnown) ? maskRecognised(withoutKnown) : withoutKnown;
}
