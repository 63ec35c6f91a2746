import { MASK } from './mask';
import { maskAssignments } from './secret-assignments';

/** The line that opens a private key. */
export const KEY_START = /-----BEGIN [A-Z\d ]{0,20}PRIVATE KEY(?: BLOCK)?-----/;
export const MAX_KEY_LENGTH = 16 * 1024;

// Every repetition is bounded or cannot fail, so that time stays linear on any text.
const WHOLE_KEY = new RegExp(
  `${KEY_START.source}(?:(?!-----).){0,${MAX_KEY_LENGTH}}-{5,6}END [A-Z\\d ]{1,40}-----`,
  'gs',
);
const CUT_KEY = new RegExp(
  String.raw`${KEY_START.source}(?:(?:\s|\\[rn]){0,80}(?:\d{1,6}[\t→:])?(?:[A-Z][\w-]{2,20}: [\w,-]+|[\w+/=]{16,})){1,1000}`,
  'g',
);
// These prefixes also start names, such as that of a primary key.
const KEY_OR_NAME = /\b(?:[srp]k[-_][\w-]{16,}|(?:npm|hf)_[\w-]{20,})/g;
const WORD_OF_A_NAME = /^(?:[a-z]{0,15}\d{0,2}|\d{1,4}|(?:[A-Z][a-z]{1,15}){1,4})$/;

const ARGUMENT = String.raw`(?!\\?["']?\$[{(A-Z_])(?:\\?"[^"\n]{0,500}"|'[^'\n]{0,500}'|[^\s\x60]+)`;

/** Programs that take a secret in an option which means something else to others. */
const SECRET_OPTIONS: [program: string, option: string][] = [
  ['(?:mysql|mariadb)[a-z-]{0,12}', '-p'],
  ['sshpass(?= -p)|mongo[a-z]{0,8}|(?:docker|podman|nerdctl|buildah|skopeo|registry|az|oc|cf) login', '-p ?'],
  ['(?:redis|valkey)-cli', '-a '],
  ['gh secret set', '(?:--body[ =]|-b ?)'],
];

const PATTERNS: [RegExp, string][] = [
  [CUT_KEY, MASK],
  [/\b(?:sk-(?:orch|ant|proj)-|[srp]k_(?:live|test)_)[\w-]{16,}/g, MASK],
  [/\b(?:gh[pousr]_|github_pat_|glpat-|xox[abeprs]-|AIza|ya29\.)[\w-]{20,}/g, MASK],
  [/\b(?:AKIA|ASIA)[A-Z0-9]{16}\b/g, MASK],
  [/(?<![\w-])eyJ[\w-]{8,2000}\.[\w-]{8,8000}\.[\w-]{8,}/g, MASK],
  [/(https?:\/\/)[\w.~%+=-]{1,500}(?=(?::|:x-oauth-basic)?@)/g, `$1${MASK}`],
  [/(:\/\/[^\s:/@]{0,200}:)(?!\$?\{|\$[A-Z_]{1,80}@)[^\s/]{1,500}@/g, `$1${MASK}@`],
  [/\b(Bearer (?!authenticat|authoriz)|Authorization: ?(?:Basic|token) )[\w.~+/=-]{8,}/gi, `$1${MASK}`],
  [
    new RegExp(`(--(?:[a-z]{1,20}-){0,2}(?:pass(?:word|phrase)?|token|secret|api-key) (?!-))${ARGUMENT}`, 'g'),
    `$1${MASK}`,
  ],
  [/((?:^| )(?:-u|--user) [^\s:]{1,100}:)\S+/g, `$1${MASK}`],
  ...SECRET_OPTIONS.map(([program, option]): [RegExp, string] => [
    new RegExp(String.raw`\b((?:${program})(?= )[^\n|;&]{0,300}? ${option})${ARGUMENT}`, 'g'),
    `$1${MASK}`,
  ]),
];

/** Masks the secrets that their shape or their place gives away. */
export function maskRecognised(text: string): string {
  const withoutKeys = text.replace(WHOLE_KEY, (block) => (/[\w+/]{16}/.test(block) ? MASK : block));
  const masked = PATTERNS.reduce((rest, [pattern, mask]) => rest.replace(pattern, mask), withoutKeys);
  return maskAssignments(masked.replace(KEY_OR_NAME, (word) => (isName(word) ? word : MASK)));
}

function isName(text: string): boolean {
  return text.split(/[-_]/).every((word) => WORD_OF_A_NAME.test(word));
}
