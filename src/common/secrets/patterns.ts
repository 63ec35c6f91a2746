import { maskAssignments } from './assignments';
import { NAME_HINT, SECRET_WORD, VARIANT } from './names';
import { maskKeys } from './shapes';
import { isLocation, isOrdinaryWord, isPlaceholder, looksGenerated, MASK } from './values';

/** The line that opens a private key. */
export const KEY_START = /-----BEGIN [A-Z\d ]{0,20}PRIVATE KEY(?: BLOCK)?-----/;
export const MAX_KEY_LENGTH = 16 * 1024;

// Every repetition is bounded or cannot fail, so that time stays linear on any text.
const WHOLE_KEY = new RegExp(
  `${KEY_START.source}(?:(?!-----).){0,${MAX_KEY_LENGTH}}-{5,6}END [A-Z\\d ]{1,40}-----`,
  'gs',
);
const CUT_KEY = new RegExp(
  String.raw`${KEY_START.source}(?:(?:\s|\\[rn]){0,80}(?:\d{1,6}[\t\u2192:])?(?:[A-Z][\w-]{2,20}: [\w,-]+|[\w+/=]{16,})){1,1000}`,
  'g',
);

const ARGUMENT = String.raw`(?!\\?["']?\$[{(A-Za-z_])(\\?"[^"\n]{0,500}"|'[^'\n]{0,500}'|[^\s\x60]+)`;
/** Words that follow an option but are no secret: placeholders in help, prose, and the ports of `docker run -p`. */
const NOT_AN_ARGUMENT =
  /^(?:[<[{].*|[A-Z_]*(?:PASS|PASSWORD|PWD|TOKEN|KEY|SECRET|VALUE|STRING|STR|TEXT|ARG|FILE|PATH|NAME|PHRASE)[\].,]*|\W+|(?:[\d.]+:)?\d+:\d+|(?:options?|flags?|arguments?|parameter|string|value|and|or|is|to|in|for|was|the|with|can|must|now|when|if|password|token)[.,:]?)$/;

/** Options that take a secret in these programs, and mean something else in others. */
const SECRET_OPTIONS: [program: string, option: string][] = [
  ['(?:mysql|mariadb)[a-z-]{0,12}', '-p'],
  ['sshpass(?= -p)|mongo[a-z]{0,8}|(?:docker|podman|nerdctl|buildah|skopeo|registry|az|oc|cf) login', '-p ?'],
  ['(?:redis|valkey)-cli', '-a '],
  ['gh secret set', '(?:--body[ =]|-b ?)'],
];

const NAME = `[\\w.-]{0,60}?${SECRET_WORD}${VARIANT}`;
const MAY_NAME_A_SECRET = new RegExp(NAME_HINT, 'i');
const MAY_HOLD_NAMED_PLACE = /<\/|value|define\(|ENV |machine |'/i;
const WEBHOOK = String.raw`hooks\.slack\.com/(?:services|workflows|triggers)/|discord(?:app)?\.com/api/webhooks/|\.webhook\.office\.com/webhookb2/`;
// `-u` is curl's `user:password`, but also `date`'s UTC and `docker`'s `user:group`. It may start a continued line.
const USER_OPTION = String.raw`(?:-u|--user|--proxy-user)(?<=\bcurl [^\n]{0,500}|^[ \t]{0,40}[\w-]{2,12})[ =]["']?`;

/** A context that holds a secret. The pattern's first group is kept. Its second is masked, `unless` it is harmless. */
interface Place {
  pattern: RegExp;
  unless?: (value: string, lead: string) => boolean;
}

const PLACES: Place[] = [
  { pattern: /(https?:\/\/)([\w.~%+=-]{1,500})(?=(?::|:x-oauth-basic)?@)/g },
  { pattern: /(:\/\/[^\s:/@]{0,200}:)(?!\$?\{|\$[A-Z_]{1,80}@)([^\s/]{1,500})(?=@)/g, unless: isPlaceholder },
  { pattern: new RegExp(String.raw`(${WEBHOOK})([\w/@-]{24,})`, 'g') },
  { pattern: /([?&;](?:sig|X-(?:Amz|Goog)-Signature)=)([\w%+/=-]{20,})/g },
  {
    pattern: /\b(Bearer |Authorization\\?["']?: ?\\?["']?(?:Basic|token|Bot|ApiKey) )([\w.~+/=-]{8,})/gi,
    unless: (value) => /^[A-Za-z][a-z]{1,15}\.?$|^[A-Z]+(?:_[A-Z]+)*$/.test(value),
  },
  {
    pattern: /^([^\n:]{0,20}\bcookie: )([^\s=]{1,100}=[^\n"']{16,})/gim,
    unless: (value) => !value.split(/[;= ]/).some(looksGenerated),
  },
  {
    pattern: new RegExp(`(--(?:[a-z]{1,20}-){0,2}(?:pass(?:word|phrase)?|token|secret|api-key) (?!-))${ARGUMENT}`, 'g'),
    unless: (value) => NOT_AN_ARGUMENT.test(value) || isLocation(value),
  },
  {
    pattern: new RegExp(String.raw`((?<!\S)${USER_OPTION}[\w.@$-]{1,100}:)(?!\$[{(A-Za-z_]|//)([^\s"']+)`, 'gm'),
    unless: (value, lead) => /[ =]\d+:\d+$|[ =]([\w-]+):\1$/.test(lead + value),
  },
  ...SECRET_OPTIONS.map(([program, option]) => ({
    pattern: new RegExp(String.raw`\b((?:${program})(?= )[^\n|;&]{0,300}? ${option})${ARGUMENT}`, 'g'),
    unless: (value: string) => NOT_AN_ARGUMENT.test(value),
  })),
];

/** Contexts marked by a name such as `password`. `MAY_HOLD_NAMED_PLACE` must match whatever one of these matches. */
const NAMED_PLACES: Place[] = [
  // XML elements and attributes, and a name and a value as Kubernetes lists them
  { pattern: new RegExp(String.raw`(<${NAME}>)([^\s<]{1,500})(?=</)`, 'gi'), unless: isWordOrReference },
  {
    pattern: new RegExp(String.raw`(\b(?:key|name)"?[=:] ?"?${NAME}"?,?\s{1,40}"?value"?[=:] ?"?)([^\s"]+)`, 'gi'),
    unless: isWordOrReference,
  },
  // PHP's `define`, a Dockerfile's `ENV`, .netrc and SQL
  { pattern: new RegExp(String.raw`(\bdefine\( ?['"]${NAME}['"], ?['"])([^\s'"]+)`, 'gi'), unless: isWordOrReference },
  { pattern: new RegExp(String.raw`(\bENV ${NAME} )([^\s=]\S{0,500})$`, 'gim'), unless: isWordOrReference },
  { pattern: /(\bmachine \S{1,100}\s{1,20}login \S{1,100}\s{1,20}password )(\S+)/g, unless: isPlaceholder },
  { pattern: /(\b(?:IDENTIFIED BY|(?:WITH|ENCRYPTED|LOGIN) PASSWORD) ')([^'\n]{1,200})(?=')/gi, unless: isPlaceholder },
];

/** Masks the secrets that can be recognised by their format or by the text around them. */
export function maskRecognised(text: string): string {
  const withoutPrivateKeys = text
    .replace(WHOLE_KEY, (block) => (/[\w+/]{16}/.test(block) ? MASK : block))
    .replace(CUT_KEY, MASK);
  const masked = PLACES.reduce(maskPlace, maskKeys(withoutPrivateKeys));
  // Quick tests come first: compiling a pattern, on its first use, slows a cold hook call.
  const rest = MAY_HOLD_NAMED_PLACE.test(masked) ? NAMED_PLACES.reduce(maskPlace, masked) : masked;
  return MAY_NAME_A_SECRET.test(rest) && /[:=]/.test(rest) ? maskAssignments(rest) : rest;
}

function maskPlace(text: string, { pattern, unless }: Place): string {
  return text.replace(pattern, (match, lead: string, value: string) => (unless?.(value, lead) ? match : lead + MASK));
}

function isWordOrReference(value: string): boolean {
  return isOrdinaryWord(value) || isPlaceholder(value) || isLocation(value) || value.startsWith('$');
}
