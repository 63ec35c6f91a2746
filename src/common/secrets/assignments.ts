import { NAME_HINT, SECRET_WORD, secrecyOf, VARIANT } from './names';
import { isLocation, isMadeOfWords, isPlaceholder, looksGenerated, MASK } from './values';

// These match `password = VALUE`, `"api_key": "VALUE"` and `DB_PASS_2=VALUE`. Each repetition is bounded or cannot
// fail, so that matching takes linear time.
const NAME = `(${SECRET_WORD})${VARIANT}`;
const SEPARATOR = String.raw`((?:\\?["']\]?)?[ \t]{0,40}(?:[:?]=|(?<=["'] {0,40})=>|=(?![=~>])|:(?!:))[ \t]{0,40})`;
// A log shows a tool's input as JSON, in which quotes and line breaks are escaped.
const QUOTED = String.raw`("(?:[^"\\\n]|\\.){0,4000}"|'[^'\n]{0,4000}'|\\"[^"\n]{0,4000}\\")`;
const CALL_OR_REFERENCE = String.raw`[A-Za-z_$][A-Za-z_$.?:]{0,80}(?:\d{1,3}[A-Za-z_.]{0,40})?[([<]|\$[{(A-Za-z_]|[[({<]`;
const BARE = String.raw`(?!${CALL_OR_REFERENCE})([^\s&"'\x60\\]+(?:\\[^\snrt"][^\s&"'\\]*){0,20})`;
const WHOLE_WORD = String.raw`([^\s&"'\x60\\]+(?:(?:&(?!&|\w{1,40}=)|\\[^\snrt"])[^\s&"'\x60\\]*){0,100})`;
const IN_QUERY = new RegExp(String.raw`(?<=[?&][\w.-]{0,40})${NAME}(=)([^\s&"'\x60\\]+)`, 'gi');
const SETTING = new RegExp(NAME + SEPARATOR + WHOLE_WORD, 'gi');
const QUOTED_ASSIGNMENT = new RegExp(NAME + SEPARATOR + QUOTED, 'gi');
const BARE_ASSIGNMENT = new RegExp(NAME + SEPARATOR + BARE, 'gi');
const DOUBTFUL_ASSIGNMENT = new RegExp(
  String.raw`(${NAME_HINT}[\w.-]{0,40})${SEPARATOR}((?:\\?["'\x60])?[^\s&;,"'\x60\\]{7,})`,
  'gi',
);

const CONTEXT = 60;
// A shorter word is probably no secret if more text follows it, or if its name is `token`, which parsers use too.
const SHORTEST_IN_PROSE = 12;
const CLOSERS = /!?[,;:)}\]]{1,8}$/;
const REFERENCE = /^(?:\$[A-Z_][A-Z_\d]*|\$?\{.*\}|\$\(.*\)|<.*>)?$/;
const KEYWORD =
  /^(?:await|new|yield|async|function|lambda|typeof|not|if|null|nil|none|undefined|true|false|str|string|number|boolean|any|unknown|bytes|SecretStr)$/i;
// Property access, such as `a.oauth2Client`. Each name has at most one run of digits, unlike a random key.
const PROPERTY =
  /^[!*@]?[A-Za-z_]{1,40}(?:\d{1,3}[A-Za-z_]{0,40})?(?:(?:\??\.|->|::)#?[A-Za-z_]{1,40}(?:\d{1,3}[A-Za-z_]{0,40})?)+$/;
const VARIABLE = /^[!*@]?[A-Za-z_]+$/;
const NAMES_A_SECRET = /(?:^|_)(?:token|key|secret|password)$|(?:^|_)(?:TOKEN|KEY|SECRET|PASSWORD)$|(?:Token|Key)$/;
const DECLARATION = /(?:\b(?:const|let|var|val|final) |\b(?:this|self)\.)\w*$/;
const SUBSTITUTION =
  /^(?:\$[{(]|\{\{|\{[A-Za-z_.]+\}?$|<[A-Za-z_-]+>?$|\$[A-Z_][A-Z_\d]*(?:$|\/)|%[a-z]$|process\.env\.)/;
const IN_CALL_OR_OBJECT = /(?:\w\([^)\n]*|\{[^}\n]*)$/;
const CALL = /^[A-Za-z_$][\w$.?:>-]*\((?:[A-Za-z_][\w.]*(?:[(),]|$)|\)|$)/;
const GENERIC_TYPE = /^[A-Za-z]+[[<](?:str|bytes|Secret)/i;
const OPENS_BRACKET = /^[A-Za-z_$][\w$.]*[([]$/;
/** In prose, the word before `key` is part of its name: `public key`. */
const LAST_NAME = /(?<![\w.-])(?:[A-Za-z]+ key|[\w.-]+)$/i;
/** A form's label or a message, such as `Enter your password`. */
const LABEL =
  /^(?=[A-Z][a-z]* |(?:Password|Token|Secret):?$)(?=.*(?:[Pp]assword|[Tt]oken|[Ss]ecret|\b[Kk]ey))[A-Za-z ,.:?!'-]+$/;
const SHORTEST_VALUE = 3;
/** A small number in hexadecimal, or a colour. */
const CONSTANT = /^(?:0x|#)[\dA-Fa-f]{3,6}$/;
const WORD_BREAK = /\W+|(?<=[a-z])(?=[A-Z][a-z]{2})/;
const OPENING_QUOTE = /^\\?["'`]/;
/** Names that parsers, compilers and settings also use for values that are not secret. */
const HAS_OTHER_MEANINGS = /(?:token|pass|key)$/i;
const NAMES_A_CREDENTIAL =
  /(?:api|access|secret|private|auth|bearer|refresh|session|db|smtp|mail|user|admin)[_.-]?(?:token|pass|key)$/i;
const LINE_END = /^(?:[ \t]*(?:$|[\r\n"'`]|\\[rn])|[ \t]+#)/;
// A number given to one of these names is a secret. Given to `token` or `pass`, it may be a count.
const NEVER_A_COUNT = /(?:pass(?:word|wd|phrase)|pwd|secret|key)$/i;

interface Assignment {
  /** The text that leads up to the end of the name, without a suffix such as `_2`. */
  before: string;
  separator: string;
  value: string;
  /** The start of the text after the value. */
  after: string;
}

/** Masks values that are assigned to names such as `password`. Code that only computes or passes a secret is kept. */
export function maskAssignments(text: string): string {
  const passes: [RegExp, (assignment: Assignment) => string][] = [
    [QUOTED_ASSIGNMENT, maskQuoted],
    [IN_QUERY, maskIf(({ value }) => isLiteral(value))],
    [SETTING, maskIf(isSetting)],
    [BARE_ASSIGNMENT, maskIf(isSecret)],
    [DOUBTFUL_ASSIGNMENT, maskDoubtful],
  ];
  return passes.reduce((rest, [pattern, mask]) => replaceValues(rest, pattern, mask), text);
}

function replaceValues(text: string, pattern: RegExp, mask: (assignment: Assignment) => string): string {
  return text.replace(pattern, (match, name: string, separator: string, value: string, start: number) => {
    const end = start + match.length;
    const nameEnd = start + name.length;
    const before = text.slice(Math.max(0, nameEnd - CONTEXT), nameEnd);
    const isTernary = /\? ['"]?[\w.]*$/.test(before) && /^['"]? :/.test(separator);
    // The name is only the end of a path, as in `/etc/passwd: no such file`.
    const endsPath = separator.startsWith(':') && /\w\/[\w.-]*$/.test(before);
    if (isTernary || endsPath) return match;
    return match.slice(0, -value.length) + mask({ before, separator, value, after: text.slice(end, end + CONTEXT) });
  });
}

function maskQuoted(assignment: Assignment): string {
  const { value } = assignment;
  const quote = value.slice(0, value.startsWith('\\') ? 2 : 1);
  const content = value.slice(quote.length, -quote.length);
  // In `"token: " + token + "."`, the quote after the name closes a string and doesn't open a value.
  const endsString = /^(?: ?\+ |, |\))/.test(content);
  return REFERENCE.test(content) || endsString || isHarmless({ ...assignment, value: content })
    ? value
    : quote + MASK + quote;
}

// Whether a value is no secret despite its name: a path, a label or, for a name like `token`, a language's keyword.
function isHarmless({ before, separator, value }: Assignment): boolean {
  if (value.length < SHORTEST_VALUE || CONSTANT.test(value)) return true;
  if (isPlaceholder(value) || isLocation(value) || LABEL.test(value)) return true;
  if (!HAS_OTHER_MEANINGS.test(before) || NAMES_A_CREDENTIAL.test(before)) return false;
  const isInEnvironment = separator === '=' && /[A-Z]$/.test(before);
  // In minified code, more code follows a comma or a bracket.
  const [first = ''] = value.split(/[,\]]/, 1);
  const isWords = !/\d/.test(first) && first.split(WORD_BREAK).every(isMadeOfWords);
  return !isInEnvironment && (isWords || /^\d{1,3}$/.test(first));
}

// A name such as `STRIPE_KEY` or `DB_PASSWORD_ACME` may not be a secret's, so the value must look like one too.
function maskDoubtful({ before, separator, value: given }: Assignment): string {
  const name = LAST_NAME.exec(before)?.[0] ?? '';
  const value = given.replace(OPENING_QUOTE, '').replace(CLOSERS, '');
  const secrecy = secrecyOf(name);
  if (!secrecy || given.includes(MASK) || isLocation(value) || PROPERTY.test(value)) return given;
  // A bare `key` is usually a cache's or a list's. Such a value is a UUID or has a label, so it contains a separator.
  if (/(?:^| )keys?$/i.test(name) && /[-.:]/.test(value)) return given;
  const isSetting = secrecy === 'likely' && (/^[A-Z\d_]+$/.test(name) || separator === '=' || /pass/i.test(name));
  const isPassword = isSetting && /^(?=.*\d)[A-Za-z\d].*[A-Za-z]/.test(value) && !CALL.test(value) && isLiteral(value);
  return isPassword || looksGenerated(value) ? given.replace(value, MASK) : given;
}

function maskIf(test: (assignment: Assignment, closers: string) => boolean): (assignment: Assignment) => string {
  return (assignment) => {
    if (assignment.value.startsWith(MASK)) return assignment.value;
    const closers = CLOSERS.exec(assignment.value)?.[0] ?? '';
    const value = assignment.value.slice(0, assignment.value.length - closers.length);
    const trimmed = { ...assignment, value };
    return test(trimmed, closers) && !isHarmless(trimmed) ? MASK + closers : assignment.value;
  };
}

function isLiteral(value: string): boolean {
  return /\w/.test(value) && !KEYWORD.test(value) && !SUBSTITUTION.test(value);
}

// In an environment or a settings file, a password can look like anything. It is masked unless it is clearly code.
function isSetting(assignment: Assignment, closers: string): boolean {
  const { before, separator, value, after } = assignment;
  const takesText = OPENS_BRACKET.test(value) && /^\\?["']/.test(after);
  if (!isLiteral(value) || takesText || DECLARATION.test(before)) return false;
  const isUpperCase = /[A-Z]$/.test(before);
  if (isUpperCase && separator === '=') return true;
  if (/^-?[\d.]+$/.test(value)) return NEVER_A_COUNT.test(before);
  if (looksLikeCode(assignment, closers)) return false;
  if (separator === '=') return true;
  // With spaces around it, `=` is as usual in code as in settings.
  if (separator.includes('=')) return /\d/.test(value) && !/^[$@]?[a-z_]\w*(?:[.[]|->|\?\.)/.test(value);
  return isUpperCase || (LINE_END.test(after) && !/[Tt]oken$/.test(before));
}

function looksLikeCode({ before, separator, value }: Assignment, closers: string): boolean {
  // A connection string has semicolons too.
  const endsExpression = separator === '=' ? closers.includes(',') : /[,;]/.test(closers);
  const isExpression = CALL.test(value + closers) || GENERIC_TYPE.test(value) || /^[[({<]\D*$/.test(value);
  return endsExpression || isExpression || IN_CALL_OR_OBJECT.test(before);
}

// An unquoted value in text that may be code is masked, unless it is a keyword, a property or a variable.
function isSecret(assignment: Assignment, closers: string): boolean {
  const { before, separator, value } = assignment;
  if (!/\w/.test(value) || KEYWORD.test(value) || value.startsWith('process.env.')) return false;
  const isInEnvironment = separator === '=' && /[A-Z]$/.test(before) && !DECLARATION.test(before);
  if (isInEnvironment) return true;
  if (PROPERTY.test(value) || /^(?:-?[\d.]{1,5}|%[a-z])$/.test(value)) return false;
  return !VARIABLE.test(value) || !isVariable(assignment, closers);
}

// A value of letters only may be a variable or a password, so the text around it decides.
function isVariable({ before, separator, value, after }: Assignment, closers: string): boolean {
  if (DECLARATION.test(before)) return true;
  // After a bare `=`, as in a connection string, the value is a password unless it ends an argument of a call.
  if (separator === '=') return /[,)]/.test(closers);
  if (closers !== '' || /^ ?[})]/.test(after) || NAMES_A_SECRET.test(value)) return true;
  const isProse = /^ [^\s#]/.test(after) || /token$/i.test(before);
  return isProse && value.length < SHORTEST_IN_PROSE;
}
