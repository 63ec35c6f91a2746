import type { Call, Names, Option, OptionSyntax } from './program';
import type { Word } from './words';

type Parsed = Pick<Call, 'options' | 'operands'>;

/** Options that take no value in most programs. A row's `valued` overrides this. */
const USUAL_FLAGS =
  '-q --quiet --silent -v --verbose --debug --json -g --global --user --system -r --recursive -y --yes -l -P --paginate --bare --literal-pathspecs --offline --only-show-errors';
const NEVER_A_VERB = /^\d|[/=@,]/;

/** Whether a name is one of a list. */
export function among(name: string, names: Names | undefined): boolean {
  if (name === '' || !names?.includes(name)) return false;
  return !name.includes(' ') && ` ${names} `.includes(` ${name} `);
}

/** Whether one of these options is present. */
export function has(call: Parsed, names: Names): boolean {
  return call.options.some((option) => among(option.name, names));
}

/** The values given to these options, in order. */
export function valuesOf(call: Parsed, names: Names): Word[] {
  return call.options.flatMap(({ name, value }) => (value && among(name, names) ? [value] : []));
}

/** The operands before the first unknown option. A later word might be that option's value, and not an operand. */
export function certainOperands({ options, operands }: Parsed): Word[] {
  const unknown = options.find(({ name, value }) => !value && !name.startsWith('--no-') && !among(name, USUAL_FLAGS));
  return operands.slice(0, unknown?.position);
}

/** Sorts arguments into options and operands, the way `getopt_long` does. */
export function parseOptions(args: Word[], syntax: OptionSyntax): Parsed {
  const options: Option[] = [];
  const operands: Word[] = [];
  for (let index = 0; index < args.length; index++) {
    const word = args[index] as Word;
    if (word.value === '--') return { options, operands: operands.concat(args.slice(index + 1)) };
    if (word.value.length > 1 && word.value.startsWith('-')) {
      const option = readOptions(word, syntax, options, operands.length);
      index += wordsTakenBy(option, syntax, args[index + 1]);
      if (args[index] !== word) option.value = args[index];
    } else if (syntax.stops) {
      return { options, operands: args.slice(index) };
    } else {
      operands.push(word);
    }
  }
  return { options, operands };
}

function wordsTakenBy(option: Option, syntax: OptionSyntax, next: Word | undefined): number {
  if (option.value) return 0;
  if (among(option.name, syntax.paired)) return 2;
  if (among(option.name, syntax.valued)) return 1;
  return syntax.expectsVerb && next && !next.value.startsWith('-') && NEVER_A_VERB.test(next.template) ? 1 : 0;
}

/** Adds the options of one word, such as `-rn`. Returns the last, since only it can take the next word as its value. */
function readOptions(word: Word, syntax: OptionSyntax, options: Option[], position: number): Option {
  const text = word.value;
  let option: Option = { name: text, position };
  if (text.startsWith('--') || syntax.unbundled) {
    const equals = text.indexOf('=');
    if (equals > 0) option = { name: text.slice(0, equals), value: tail(word, equals + 1), position };
    options.push(option);
    return option;
  }
  for (let at = 1; at < text.length && !option.value; at++) {
    option = { name: `-${text[at]}`, position };
    const takesValue = among(option.name, syntax.valued) || among(option.name, syntax.attached);
    if (takesValue && at + 1 < text.length) option.value = tail(word, at + 1);
    options.push(option);
  }
  return option;
}

function tail(word: Word, start: number): Word {
  return { value: word.value.slice(start), template: word.template.slice(start), computed: word.computed };
}
