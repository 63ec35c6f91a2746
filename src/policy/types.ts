import type { RuleList } from '../config/rule-syntax';
import type { LookupKind, ShellDialect, Verdict } from './shell/model/types';

/** What a tool call does, described the same way for every host. */
export type Action =
  | { type: 'delegate'; agentType?: string; handover?: Handover }
  | { type: 'coordinate' }
  | { type: 'lookup'; kind: LookupKind; path?: string; url?: string }
  | { type: 'edit'; paths: string[] }
  | { type: 'shell'; command: string; dialect: ShellDialect }
  | { type: 'skill'; name: string }
  | { type: 'mcp' }
  | { type: 'change-remote' }
  | { type: 'unknown' };

/** The work in a delegation call that a job could do instead. */
export interface Handover {
  request: string;
  isReadOnly: boolean;
  /** One of the calling host's models. */
  model?: string;
}

export interface ToolCall {
  /** The host's name for the tool. */
  tool: string;
  /** The names that rules use for the tool on every host, such as `Grep` or `mcp__server__tool`. */
  ruleNames?: string[];
  action: Action;
}

export type FileAccess = 'read' | 'write';

/** What the policy needs to know about paths. The caller supplies it, so that the policy does no I/O. */
export interface Places {
  /** The project's folder. */
  root: string;
  home: string;
  /** The repository below `root` in whose settings a newly added rule would be saved, if there is one. */
  innerRepository?: string;
  /** The folders that a rule's relative path starts from: one for each settings file that has the rule. */
  ruleFolders(list: RuleList, rule: string): string[];
  /** Every name of an absolute path: as given, with links resolved, and its counterpart in the main checkout. */
  namesOf(path: string): string[];
  /** A path as a call gives it, made absolute. */
  resolve(path: string): string;
  /** Whether a folder, as a call gives it, is in a git repository. Elsewhere a job works in place. */
  isInRepository(folder: string): boolean;
  /** Whether an absolute path is a plan, memory or result file, which the main agent may use freely. */
  isOrchestratorFile(path: string, access: FileAccess): boolean;
}

/** One judged piece of a call: the whole of a tool call, or one part of a shell line. */
export interface Finding {
  /** Short, redacted and free of file contents. */
  summary: string;
  verdict: Verdict;
  /** The `rules.allow` entry that would let it through. */
  allowRule?: string;
  isUnknown?: boolean;
  isDelegation?: boolean;
  waitsForJob?: boolean;
  /** Why the person must approve it, if they must. */
  personsChoice?: string;
}

export interface Classification {
  /** The finding that gives the call its class. */
  decisive: Finding;
  /** The first finding that only the person may approve. */
  choice?: Finding;
  findings: Finding[];
}

/** What the policy remembers of a session. */
export interface SessionState {
  /** The latest calls that were let through, newest first: a lookup's kind, or `null` for any other call. */
  recent: (LookupKind | null)[];
  /** Counted violations, oldest first. */
  violations: { at: number; isLookup: boolean }[];
  /** The skill that the person typed to start this turn. */
  typedSkill?: string;
  /** A delegation that the person was asked about. It counts once its job starts, since they may have declined. */
  askedDelegation?: string;
  /** On a host that hides its subagents: how many have started in this turn and not ended. */
  runningSubagents?: number;
  /** On a host that hides its subagents: advice that is held back until its tool call ends. */
  heldAdvice?: string;
}

export type Outcome = 'pass' | 'advise' | 'warn' | 'deny' | 'ask';

/** The rule that a call broke. `breaker` means that the breaker was open, whatever else the call did. */
export type Violation = 'blocked' | 'repeat' | 'exploration' | 'breaker';

export interface Decision {
  outcome: Outcome;
  violation?: Violation;
  /** The number of unexpired violations after this call. */
  count: number;
  /** Whether this call added to `count`. */
  isCounted: boolean;
  openedBreaker: boolean;
  /** Whether the call delegates and goes ahead. */
  isDelegation: boolean;
  state: SessionState;
}
