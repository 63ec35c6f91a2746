import type { Environment } from '../../common/environment';
import type { Project } from '../../config/project';
import type { Settings } from '../../config/schema';
import type { Suggest } from '../../policy/messages';
import type { FileAccess, Outcome, ToolCall } from '../../policy/types';

/** Who made a call, and from where. */
export interface Caller {
  sessionId?: string;
  cwd?: string;
  /** The folder that the session started in, if the host says. */
  startFolder?: string;
  /** Whether the host marks the caller as one of its subagents. */
  isSubagent: boolean;
  agentType?: string;
  /** Whether the session changes files without asking the person. */
  acceptsEdits: boolean;
}

export type HookEvent = Caller &
  (
    | { type: 'tool-call'; call: ToolCall; callId?: string; input?: unknown }
    | { type: 'tool-done'; call: ToolCall }
    | { type: 'session-start' }
    | { type: 'prompt'; typedSkill?: string }
  );

/** The hook's answer. There is no "allow", because that would skip the host's own permission prompt. */
export interface Answer {
  outcome: Outcome;
  /** For the model or, with `ask`, for the person. */
  message?: string;
  /** Tells the person about a fault. */
  notice?: string;
  /** Set if a fault caused this answer, and not the policy. */
  isAfterFault?: boolean;
  /** The call waits for a child job, so the host's own timeout must not end it. */
  liftsTimeout?: boolean;
}

/** How one host talks to the hook. */
export interface HookAdapter {
  /** Whether the host can put a question to the person. */
  canAsk: boolean;
  /** Set if the host's subagents' calls look like the main agent's. Such a host also sends `tool-done`. */
  hidesSubagents?: boolean;
  suggest: Suggest;
  /** The host that really sent the payload, if it is another host that runs this host's hook files. */
  actualHost?(payload: Record<string, unknown>, env: Environment): 'copilot' | undefined;
  /** Reads a payload. Returns `undefined` if it needs no decision, and throws if it is malformed. */
  parse(payload: Record<string, unknown>, env: Environment): HookEvent | undefined;
  /** The hook's standard output. `event` is missing when the payload could not be read. */
  reply(answer: Answer, event?: HookEvent): string;
  /** Whether an absolute path is one of the host's plan, memory or result files. */
  isOwnFile(path: string, access: FileAccess, project: Project, env: Environment): boolean;
  /** Whether the host's own rules deny or ask about a delegation call. */
  isRestricted?(call: ToolCall, project: Project, env: Environment, input: unknown): boolean;
}

export type Scope = 'project' | 'user';

/** Something in a host's own settings that keeps the hook from running. */
export interface HostFault {
  problem: string;
  /** What the person can do about it. */
  fix: string;
  /** Set if the hook may still run, or if we cannot tell. */
  isWarning?: boolean;
}

/** How the hook gets into one host's settings, and how `doctor` checks it there. */
export interface Registration {
  file(scope: Scope, project: Project, env: Environment): string;
  /** The file's text with `command` registered once. `text` is empty when there is no file. */
  add(text: string, file: string, command: string): string;
  /** The file's text without our hook; empty if the file held nothing else. */
  remove(text: string, file: string): string;
  /** Our commands that are registered in the file. */
  commands(text: string, file: string): string[];
  /** Why the host would ignore a file with this text. */
  whyIgnored?(text: string): string | undefined;
  /** What the person must do or know after installing. */
  notes: string[];
  /** What the hook cannot do on this host under these settings. */
  caveat?(settings: Settings): string | undefined;
  /** Whether the project's file is personal, and so should always be kept out of git. */
  isPersonalFile?: boolean;
  /** A payload for `doctor` that the hook must deny: a main agent in `cwd` writes `file`, an absolute path. */
  testPayload(cwd: string, file: string): object;
  /** Other files that the host reads hooks from. They have the same layout, but `install` never writes them. */
  otherHookFiles?(project: Project, env: Environment): string[];
  /** What keeps the registered hook from running. Called only if the host has the hook. */
  faults?(project: Project, env: Environment): HostFault[];
}
