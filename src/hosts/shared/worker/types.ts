import type { Environment } from '../../../common/environment';
import type { AgentWork, HostRules, LocalSetup } from '../../../contract/agent-work';
import type { Ending } from '../../../contract/codes';
import type { AttemptEvent } from '../../../contract/dispatcher';
import type { Measure } from '../../../contract/usage';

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
