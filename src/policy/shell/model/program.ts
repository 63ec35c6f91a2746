import type { ShellPart, Verdict } from './types';
import type { Word } from './words';

/** Names with a space between them, such as `-o --output`. Strings cost nothing to load, where sets would. */
export type Names = string;

/** Programs or subcommands by their `Names`. A verdict alone is short for `{ does: verdict }`. */
export type Table = Record<Names, Program | Verdict>;

/** How a program reads its options. */
export interface OptionSyntax {
  /** Options that take a value, attached or as the next word. Subcommands inherit them. */
  valued?: Names;
  /** Options whose value is optional, so only ever attached: `sed -i.bak`. */
  attached?: Names;
  /** Options that take two words: `jq --arg name value`. */
  paired?: Names;
  /** `-name` is one option, not four. Subcommands inherit this. */
  unbundled?: boolean;
  /** Options end at the first operand; what follows belongs to a script or another program. */
  stops?: boolean;
  /** The first operand is a subcommand, so a number, a path or an address before it is an option's value. */
  expectsVerb?: boolean;
}

/** What we know of a program or a subcommand. The first of `when`, `judge`, `sub`, `fallback`, `bare` and `does` wins. */
export interface Program extends OptionSyntax {
  does: Verdict;
  /** Verdicts by option; the first row with an option that is present applies. */
  when?: Record<Names, Verdict>;
  /** For what rows can't say. Returns nothing to leave the call to the other fields. */
  judge?: Judge;
  sub?: Table;
  /** Its options come before the subcommand only, and mean something else after it: `git -C`. */
  ownOptions?: boolean;
  /** Like `judge`, for when no subcommand matches. */
  fallback?: Judge;
  /** The verdict when there is no operand. */
  bare?: Verdict;
  /** The options that, alone, print the version, besides `--version` and `-version`. `-V` unless given. */
  version?: Names;
  /** Its arguments are only data, so that `--help` means nothing. */
  opaque?: boolean;
}

/** An option as given; a bundle such as `-rn` is two. */
export interface Option {
  name: string;
  value?: Word | undefined;
  /** How many operands come before it. */
  position: number;
}

/** The arguments of a program or a subcommand, sorted out. */
export interface Call {
  args: Word[];
  options: Option[];
  operands: Word[];
  /** The verdict in the program's row. */
  does: Verdict;
  /** Its input comes from a pipe or a redirect. */
  piped: boolean;
}

/** What a call comes to. */
export interface Effect extends Pick<ShellPart, 'verdict' | 'unknownProgram' | 'ownArguments'> {
  files?: { access: 'read' | 'write'; paths: Word[] };
  /** The command that this one only wraps, and that is judged in its place. */
  wraps?: Word[];
  /** The verdict that replaces the wrapped command's, when its name is that of a task of the project. */
  asTask?: Verdict | undefined;
  /** Commands that it runs besides its own work, each a part of its own. */
  runs?: Word[][];
  /** Shell code that it runs. */
  script?: string;
  /** What it runs starts in some other folder. */
  elsewhere?: boolean;
  /** The folder that it moves the shell to, or `null` when that can't be known. */
  movesTo?: Word | null;
}

/** Decides a call that needs more than a table row. */
export type Judge = (call: Call) => Effect | undefined;
