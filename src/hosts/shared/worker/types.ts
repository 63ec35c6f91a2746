import type { Environment } from '../../../common/environment';
import type { AgentWork, HostRules, LocalSetup } from '../../../contract/agent-work';
import type { Ending } from '../../../contract/codes';
import type { AttemptEvent } from '../../../contract/dispatcher';
import type { Measure } from '../../../contract/usage';

/** Where an agent runs. */
export interface AgentPlace {
  cwd: string;
  /** The top folder of the workspace, or `cwd` for a job that runs in place. */
  top: string;
  /** The person's checkout, which an agent in a workspace must not change. */
  protectedFolder?: string;
  /** A private folder for files that we pass to the host. It is deleted when the attempt ends. */
  scratch: string;
  env: Environment;
  /** The command that runs our hook, which counts tool calls against the run's budget. */
  hookCommand: string;
}

/** How to start a host's program. */
export interface Launch {
  args: string[];
  /** The complete environment: nothing else is inherited. */
  env: Environment;
  input: string;
}

/** How an agent's attempt ended, according to its output. */
export interface AgentEnding extends Ending {
  text: string;
  structured?: unknown;
  retryAfterMs?: number;
  /** The measures of usage that the host did not report. */
  unknown: Measure[];
  /** Rules that would have allowed the calls that the host refused. */
  refused: string[];
  /** Whether a call that changes files succeeded. Needed only in place, where there is no snapshot to compare. */
  madeChanges: boolean;
}

/** Receives a stream reader's events. `edited` lists the files that an edit tool wrote, as the agent named them. */
export type Report = (event: AttemptEvent | { type: 'edited'; paths: string[] }) => void;

/** Turns one run's stream of JSON lines into usage, a log and an ending. */
export interface StreamReader {
  /** Reads one line. Returns `false` if the line only repeats other lines, and so doesn't count as output. */
  read(line: Record<string, unknown>): boolean;
  /** Reads one line of standard error, for a host that reports some things only there. */
  readDiagnostic?(line: string): void;
  /** The background commands that are still running, once the agent has reported and the host waits only for them. */
  readonly leftRunning?: string[];
  /** Set when the host keeps retrying a failing API. The caller then ends the host, and `finish` names the failure. */
  readonly hasGivenUp?: boolean;
  /** How the attempt ended; `undefined` if the stream never said. */
  finish(exit: { exitCode?: number; stderr: string }): AgentEnding | undefined;
}

/** How one host runs as a headless worker. */
export interface WorkerAdapter {
  /** Whether a tool call has the same id in the stream and in the hook, so that it counts once if both report it. */
  sharesCallIds?: boolean;
  /** The measures of usage that the host never reports. */
  unreported?: Measure[];
  /** The person's rules for a job in `cwd`. Paths in the checkout become relative to `top`, to fit any workspace. */
  readRules?(cwd: string, top: string, env: Environment): HostRules;
  /** The person's set-up for an agent in `cwd`, in the checkout at `top`. */
  readSetup?(cwd: string, top: string, env: Environment): LocalSetup;
  /** Whether the rules forbid changing a file, given by its absolute path in the checkout at `top`. */
  deniesChange?(rules: HostRules, top: string, env: Environment): (path: string) => boolean;
  launch(work: AgentWork, place: AgentPlace): Launch;
  /** Makes a reader for one attempt. It reports raw log text, which the caller must redact. */
  reader(report: Report, place: AgentPlace): StreamReader;
}
