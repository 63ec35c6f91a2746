import type { Environment } from '../../../config/folders';
import type { Ending } from '../../../contract/codes';
import type { AttemptEvent } from '../../../contract/dispatcher';
import type { Measure } from '../../../contract/usage';
import type { HostName } from '../../hook-adapters';

/**
 * The person's own permission rules for one host, in a form that can travel with a job: a path that starts with a
 * single `/` starts at the top of the checkout, wherever a copy of it lies.
 */
export interface HostRules {
  allow: string[];
  ask: string[];
  deny: string[];
  /** Other guards that a copy of the checkout would lose, in the host's own form. */
  guards?: Record<string, unknown>;
  /** Where the person's checkout lies, for rules that name it. */
  folder?: string;
}

/**
 * What a host reads in the person's folder and would miss in a workspace, such as the address of a project's gateway.
 * It may hold keys, so it is read for each attempt and never stored.
 */
export interface LocalSetup {
  /** Settings, in the host's own form. */
  settings?: Record<string, unknown>;
  /** Variables that the host would set for itself. */
  env?: Environment;
  /** The hooks of the person's untracked settings, by their folder in the checkout. */
  hooks?: { prefix: string; hooks: unknown }[];
  mcpServers?: Record<string, unknown>;
  /** Files that the host uses and a snapshot lacks, each with its place in the checkout. */
  ignoredFiles?: { original: string; path: string; isNeeded: boolean }[];
}

/** What an agent is to do, and may do. */
export interface AgentWork {
  host: HostName;
  model?: string;
  prompt: string;
  briefing: string;
  /** A JSON Schema for the answer. The prompt states it too, for hosts that take none. */
  outputSchema?: object;
  isReadOnly: boolean;
  bypassesPrompts: boolean;
  allowedTools: string[];
  rules?: HostRules;
  setup?: LocalSetup;
  costLeftUsd: number;
  secondsLeft: number;
}

/** Where an agent runs. */
export interface AgentPlace {
  cwd: string;
  /** The top of its workspace or, in place, `cwd`. */
  top: string;
  /** The person's checkout, which an agent in a workspace must leave alone. */
  protectedFolder?: string;
  /** A private folder for files that the host is given. It goes when the attempt ends. */
  scratch: string;
  env: Environment;
  /** The command that runs our hook, which spends the run's tool calls. */
  hookCommand: string;
}

export interface Launch {
  args: string[];
  /** The whole environment. */
  env: Environment;
  input: string;
}

export interface AgentEnding extends Ending {
  text: string;
  structured?: unknown;
  retryAfterMs?: number;
  /** What the host did not report. */
  unknown: Measure[];
  /** Rules that would have allowed the calls that the host refused. */
  refused: string[];
  /** Whether a call that changes files went through. It matters only in place, where no snapshot tells. */
  madeChanges: boolean;
}

/** Takes what a reader learns. `edited` has the files that an edit tool wrote, as the agent named them. */
export type Report = (event: AttemptEvent | { type: 'edited'; paths: string[] }) => void;

/** Turns one run's stream of JSON lines into usage, a log and an ending. */
export interface StreamReader {
  /** Takes one line. Gives `false` for one that only repeats what others carry, and so doesn't count as output. */
  read(line: Record<string, unknown>): boolean;
  /** Takes one line of standard error, for a host that tells something only there. */
  readDiagnostic?(line: string): void;
  /** The agent's background commands, while it has given its report and nothing else keeps the host from exiting. */
  readonly leftRunning?: string[];
  /** Set when the host keeps retrying a failing API. It is then ended, and `finish` names the failure. */
  readonly hasGivenUp?: boolean;
  /** `undefined` if the stream never said how the run ended. */
  finish(exit: { exitCode?: number; stderr: string }): AgentEnding | undefined;
}

/** How one host runs as a headless worker. */
export interface WorkerAdapter {
  program: string;
  installHint: string;
  /** Whether a tool call has the same id in the stream and in the hook, so that both can count it. */
  sharesCallIds?: boolean;
  /** What the host never reports, however a run ends. */
  unreported?: Measure[];
  /** The person's rules for a job in `cwd`. Paths below `top`, the checkout's top, become portable. */
  readRules?(cwd: string, top: string, env: Environment): HostRules;
  /** The person's set-up for an agent in `cwd`, in the checkout at `top`. */
  readSetup?(cwd: string, top: string, env: Environment): LocalSetup;
  /** Whether the rules forbid changing a file, given by its absolute path in the checkout at `top`. */
  deniesChange?(rules: HostRules, top: string, env: Environment): (path: string) => boolean;
  launch(work: AgentWork, place: AgentPlace): Launch;
  /** `report` takes raw log text: the caller redacts it. */
  reader(report: Report, place: AgentPlace): StreamReader;
}
