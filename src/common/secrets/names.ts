const KINDS_OF_KEY =
  'api|access|secret|private|encryption|encrypt|signing|master|account|auth|license|hmac|jwt|aes|subscription';

/** Regex source for the end of a name whose value is secret: `password`, `API_KEY`, `DB_PASS`. */
export const SECRET_WORD = `(?:pass(?:word|wd|phrase)|secret|token|(?:${KINDS_OF_KEY})[_-]?key(?:_base)?|(?<=[_-])(?:pass|pwd))`;
/**
 * Regex source for suffixes that only tell secrets apart, as in `DB_PASSWORD_2` and `clientSecretProd`. The bound is 8
 * because V8 unrolls a group that repeats up to 3 times, which makes each pattern several times slower to compile.
 */
export const VARIANT = String.raw`(?:[_.-]{0,2}(?:v?\d{1,3}|prod(?:uction)?|dev(?:elopment)?|stag(?:e|ing)|test|qa|uat|live|local|sandbox|old|new|primary|secondary|backup|admin|b(?:ase)?64|hex)){0,8}`;
/** Regex source for a quick first test: it matches part of every name that `secrecyOf` accepts. */
export const NAME_HINT = '(?:pass|pw|secret|token|key|auth|cred|salt|pepper|(?<=_)pat)';

const WORD = /[A-Z]?[a-z]+|[A-Z]+(?![a-z])/g;
const CERTAIN = new RegExp(`${SECRET_WORD}${VARIANT}$`, 'i');
const LIKELY_WORD = /(?:pass(?:word|wd|phrase)|secret|token)$/;
const POSSIBLE_WORD = new RegExp(
  `^(?:(?:${KINDS_OF_KEY}|app|ssh)?keys?|pass|pwd?|secrets|auth|authorization|credentials?|creds|salt|pepper|pat)$`,
);
/** After a secret word, these show that the value only describes a secret: `TOKEN_URL`, `passwordField`. */
const ABOUT_A_SECRET =
  /^(?:ids?|name|file|path|dir|url|uri|endpoint|host|domain|type|kind|field|header|label|prefix|pattern|regex|re|chars|format|alg|algo|algorithm|method|mode|policy|hasher|encoder|provider|class|version|arn|ref|user|username|issuer|audience|scopes?|length|size|ttl|timeout|expiry|expires|expiration|fingerprint|digest|hash|sha|sock|command|cmd|error|message|public|pub)$/;
/** Before `key`, these show that the key is public or an identifier: `PUBLIC_KEY`, `cacheKey`. */
const NOT_A_SECRET_KEY =
  /^(?:public|pub|publishable|cache|primary|foreign|partition|sort|row|object|s|bucket|idempotency|routing|project|issue|host|gpg|site|socket)$/;

/**
 * How surely a name's value is a secret. `certain`: `DB_PASSWORD_2`. `likely`: such a word with others after it,
 * `DB_PASSWORD_ACME`. `possible`: a word with harmless meanings too, `STRIPE_KEY`.
 */
type Secrecy = 'certain' | 'likely' | 'possible';

/** How surely a name's value is secret. It compares whole words, so `KEYCLOAK_HOST` and `AUTHOR` don't count. */
export function secrecyOf(name: string): Secrecy | undefined {
  if (CERTAIN.test(name)) return 'certain';
  const words = (name.match(WORD) ?? []).map((word) => word.toLowerCase());
  const index = words.findLastIndex((word) => LIKELY_WORD.test(word) || POSSIBLE_WORD.test(word));
  const word = words[index];
  if (word === undefined) return undefined;
  // Vault's secret id is itself the secret.
  if (words.slice(index).join(' ') === 'secret id') return 'possible';
  if (words.slice(index + 1).some((later) => ABOUT_A_SECRET.test(later))) return undefined;
  if (LIKELY_WORD.test(word)) return 'likely';
  return NOT_A_SECRET_KEY.test(words[index - 1] ?? '') ? undefined : 'possible';
}
