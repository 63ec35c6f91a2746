const MASK = '[redacted]';

// Every repetition is bounded or anchored to a literal, so that time stays linear on any text.
const SECRET_PATTERNS: [RegExp, string][] = [
  [/-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----[\w\s+/=\\]*(?:-----END [A-Z ]{0,20}PRIVATE KEY-----)?/g, MASK],
  [/\b(?:sk|rk|pk)[-_][\w-]{16,}/g, MASK],
  [/\b(?:gh[pousr]_|github_pat_|glpat-|npm_|hf_|xox[abeprs]-|AIza|ya29\.)[\w-]{20,}/g, MASK],
  [/\b(?:AKIA|ASIA)[A-Z0-9]{16}\b/g, MASK],
  [/\beyJ[\w-]{8,2000}\.[\w-]{8,8000}\.[\w-]{8,}/g, MASK],
  [/(:\/\/[^\s:/@]{0,200}:)[^\s/]{1,500}@/g, `$1${MASK}@`],
  [/\b(Bearer |Authorization: ?(?:Basic|token) )[\w.~+/=-]{8,}/gi, `$1${MASK}`],
  [
    /((?:password|passwd|secret|token|api[_-]?key|(?:access|secret|private)[_-]?key)(?:=|": ?(?=")|: (?=\S{12})))(?:"[^"\n]{0,500}"|'[^'\n]{0,500}'|[^\s&"']+)/gi,
    `$1${MASK}`,
  ],
  [/(--(?:password|token|secret|api-key) |(?:^| )(?:-u|--user) [^\s:]{1,100}:)\S+/g, `$1${MASK}`],
];

// Part of every match above. Compiling them all is a cost that most cold hook calls can be spared.
const SECRET_HINT = /[\w.-]{19}|[:=]|eyJ|bearer|key|password|token|secret/i;

/** Masks keys, tokens and passwords: those of a well-known shape, and each of `knownSecrets`. */
export function redact(text: string, knownSecrets: readonly string[] = []): string {
  const withoutKnown = knownSecrets.reduce((rest, secret) => rest.replaceAll(secret, MASK), text);
  if (!SECRET_HINT.test(withoutKnown)) return withoutKnown;
  return SECRET_PATTERNS.reduce((rest, [pattern, mask]) => rest.replace(pattern, mask), withoutKnown);
}
