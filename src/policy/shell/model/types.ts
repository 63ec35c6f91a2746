/** How much of the main agent's context a call puts at risk. */
export type CallClass = Verdict['class'];

export type LookupKind = 'read' | 'search' | 'list' | 'remote';

/** The kind of subagent that a denial suggests. */
export type SubagentRole = 'explorer' | 'coder' | 'tester' | 'builder' | 'general';

/** A class with its reason: a short clause that follows the command, such as "edits a file in place". */
export type Verdict =
  | { class: 'allowed'; reason: string }
  | { class: 'single-lookup'; reason: string; kind: LookupKind }
  | { class: 'blocked'; reason: string; role: SubagentRole };

/** One thing that a command line does: a simple command, or a redirect that reads or writes a file. */
export interface ShellPart {
  /** The part as it was typed. */
  text: string;
  verdict: Verdict;
  /**
   * What a `Bash(...)` rule is matched against: the unquoted words as typed, and again without each wrapper and without
   * the program's folder. Empty for a redirect, so that a rule for a command doesn't cover its writes.
   */
  spellings: string[][];
  /**
   * Set when reading or writing exactly these files is all that the part does. Paths are as typed, `~` included, and
   * joined to the folder of a literal `cd` earlier in the line. Unset when one of them is computed.
   */
  files?: { access: 'read' | 'write'; paths: string[] };
  /** Set instead of `files` if a path is computed: the paths whose start is known, with expansions left as typed. */
  someFiles?: ShellPart['files'];
  /** The program's name, when no table knows it. */
  unknownProgram?: string;
  /** The arguments, when the program is `orchestrator` itself. A computed word is `null` or `ONE_COMPUTED_WORD`. */
  ownArguments?: (string | null)[];
  /** Set with `ownArguments`: the folder after any earlier `cd`. Empty without one, `null` if it can't be known. */
  folder?: string | null;
}

/** Stands for a quoted computed word, which the shell cannot split into several. No real word contains a NUL. */
export const ONE_COMPUTED_WORD = '\0';

export type ShellDialect = 'bash' | 'powershell';
