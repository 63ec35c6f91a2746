import type { ShellPart, Verdict } from './types';
import type { Word } from './words';

/** Space-separated names, such as `-o --output`. A string loads faster than a set, which matters in a cold call. */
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

/** A table's row for a program or subcommand. `when`, `judge`, `sub`, `fallback`, `bare` and `does` apply in order. */
export interface Program extends OptionSyntax {
  /** The verdict when no other field decides. */
  does: Verdict;
  /** Verdicts by option. The first entry that names an option of the call applies. */
  when?: Record<Names, Verdict>;
  /** Code for what the other fields can't express. If it returns nothing, they decide. */
  judge?: Judge;
  sub?: Table;
  /** Subcommands don't inherit the program's options, which mean something else after a subcommand: `git -C`. */
  ownOptions?: boolean;
  /** Like `judge`, for when no subcommand matches. */
  fallback?: Judge;
  /** The verdict when there is no operand. */
  bare?: Verdict;
  /** Options that print the version when given alone, besides `--version` and `-version`. The default is `-V`. */
  version?: Names;
  /** The arguments are not parsed as options, so even `--help` is only data. */
  opaque?: boolean;
}

/** An option as given; a bundle such as `-rn` is two. */
export interface Option {
  name: string;
  value?: Word | undefined;
  /** How many operands come before it. */
  position: number;
}

/** The arguments of a program or a subcommand, split into options and operands. */
export interface Call {
  args: Word[];
  options: Option[];
  operands: Word[];
  /** The verdict in the program's row. */
  does: Verdict;
  /** Its input comes from a pipe or a redirect. */
  piped: boolean;
}

/** What a call does: its verdict, its files, and the other commands that it runs. */
export interface Effect extends Pick<ShellPart, 'verdict' | 'unknownProgram' | 'ownArguments'> {
  files?: { access: 'read' | 'write'; paths: Word[] };
  /** The command that this wrapper runs, which is judged in the wrapper's place. */
  wraps?: Word[];
  /** The verdict to use instead of the wrapped command's, when that command is named like a project's task. */
  asTask?: Verdict | undefined;
  /** Commands that it runs besides its own work, each a part of its own. */
  runs?: Word[][];
  /** Shell code that it runs. */
  script?: string;
  /** Whether the commands that it runs start in another, unknown folder. */
  elsewhere?: boolean;
  /** The folder that it moves the shell to, or `null` when that can't be known. */
  movesTo?: Word | null;
}

/** Decides a call that needs more than a table row. */
export type Judge = (call: Call) => Effect | undefined;
