import type { Assignment, Word as SyntaxWord, WordPart } from 'unbash';

/** One word of a command, as far as it can be known without running anything. */
export interface Word {
  /** Unquoted, with expansions left as typed. */
  value: string;
  /** The value with `PLACEHOLDER` for each expansion, to be read as a script of the shell, sed or awk. */
  template: string;
  /** Whether the shell will replace the word, because it has an expansion, a glob or braces. */
  computed: boolean;
  /** Whether every expansion in the word is quoted, so that it stays one word. */
  staysWhole?: boolean;
}

/** Replaces each expansion in a template. It is an expansion too, so a nested script still sees a computed word. */
export const PLACEHOLDER = '$-';

/** The kind of path that the shell puts in place of a process substitution. */
const PIPE_PATH = '/dev/fd/63';

/** Stands for the operands that programs such as `xargs` add at run time. */
export const SUPPLIED: Word = { value: '', template: PLACEHOLDER, computed: true };

/** A word with no expansion in it. */
export function literal(value: string): Word {
  return { value, template: value, computed: false };
}

/** Reads a word of the syntax tree. */
export function toWord(node: SyntaxWord | Assignment): Word {
  if (node.type === 'Assignment') return { value: assignmentValue(node), template: node.text, computed: true };
  const parts = node.parts;
  if (!parts) return literal(node.value);
  if (parts.length === 1 && parts[0]?.type === 'ProcessSubstitution') {
    return { value: node.value, template: PIPE_PATH, computed: true };
  }
  const staysWhole = parts.every(
    (part) => !isComputed(part) || (part.type === 'DoubleQuoted' && !/\$\{?[\w![]*@/.test(part.text)),
  );
  return { value: node.value, template: parts.map(templateOf).join(''), computed: parts.some(isComputed), staysWhole };
}

/** Marks the words that hold a marker, such as the `{}` of `find -exec`, as computed. */
export function withMarker(words: Word[], marker: string): Word[] {
  return words.map((word) => (word.value.includes(marker) ? { ...word, computed: true } : word));
}

/** The words' values, without the stand-in for operands that are added at run time. */
export function spell(words: Word[]): string[] {
  return words.filter((word) => word !== SUPPLIED).map((word) => word.value);
}

function assignmentValue({ name, value, text }: Assignment): string {
  return value.type === 'Word' ? `${name}=${value.value}` : text;
}

function templateOf(part: WordPart): string {
  if (part.type === 'DoubleQuoted' || part.type === 'LocaleString') return part.parts.map(templateOf).join('');
  if (part.type === 'BraceExpansion' && !/[$`]/.test(part.text)) return part.text;
  return 'value' in part ? part.value : PLACEHOLDER;
}

function isComputed(part: WordPart): boolean {
  if (part.type === 'DoubleQuoted' || part.type === 'LocaleString') return part.parts.some(isComputed);
  return part.type !== 'Literal' && part.type !== 'SingleQuoted' && part.type !== 'AnsiCQuoted';
}
