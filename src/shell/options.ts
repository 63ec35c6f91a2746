import type { Call, Names, Option, OptionSyntax } from './program';
import type { Word } from './words';

type Parsed = Pick<Call, 'options' | 'operands'>;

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

/** Sorts arguments into options and operands, the way `getopt_long` does. */
export function parseOptions(args: Word[], syntax: OptionSyntax): Parsed {
  const options: Option[] = [];
  const operands: Word[] = [];
  for (let index = 0; index < args.length; index++) {
    const word = args[index] as Word;
    if (word.value === '--') return { options, operands: operands.concat(args.slice(index + 1)) };
    if (word.value.length > 1 && word.value.startsWith('-')) {
      const option = readOptions(word, syntax, options);
      index += wordsTakenBy(option, syntax);
      if (args[index] !== word) option.value = args[index];
    } else if (syntax.stops) {
      return { options, operands: args.slice(index) };
    } else {
      operands.push(word);
    }
  }
  return { options, operands };
}

function wordsTakenBy(option: Option, syntax: OptionSyntax): number {
  if (option.value) return 0;
  if (among(option.name, syntax.paired)) return 2;
  return among(option.name, syntax.valued) ? 1 : 0;
}

/** Adds the options in one word and returns the last, which alone can take the next word. */
function readOptions(word: Word, syntax: OptionSyntax, options: Option[]): Option {
  const text = word.value;
  let option: Option = { name: text };
  if (text.startsWith('--') || syntax.unbundled) {
    const equals = text.indexOf('=');
    if (equals > 0) option = { name: text.slice(0, equals), value: tail(word, equals + 1) };
    options.push(option);
    return option;
  }
  for (let at = 1; at < text.length && !option.value; at++) {
    option = { name: `-${text[at]}` };
    const takesValue = among(option.name, syntax.valued) || among(option.name, syntax.attached);
    if (takesValue && at + 1 < text.length) option.value = tail(word, at + 1);
    options.push(option);
  }
  return option;
}

function tail(word: Word, start: number): Word {
  return { value: word.value.slice(start), template: word.template.slice(start), computed: word.computed };
}
