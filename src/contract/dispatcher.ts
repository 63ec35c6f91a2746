import type { Environment } from '../common/environment';
import type { AgentWork } from './agent-work';
import type { Change, Checkout, Commit } from './changes';
import type { Ending } from './codes';
import type { Amounts, Measure } from './usage';

/** All that a worker needs for one attempt. It is plain data, so that it can travel to another machine. */
export interface AttemptSpec {
  id: string;
  jobId: string;
  taskId: string;
  depth: number;
  marker: string;
  /** The worker's key to the API. */
  token: string;
  work: { type: 'run'; command: string } | ({ type: 'agent' } & AgentWork);
  place: { type: 'in-place'; cwd: string } | { type: 'workspace'; checkout: Checkout; base: Commit; setup?: string };
}

export type AttemptEvent =
  | { type: 'started' }
  /** The agent has given its report, and only its background commands keep its host from exiting. */
  | { type: 'idle' }
  /** An idle agent is at work again, as when such a command has ended. */
  | { type: 'busy' }
  | { type: 'usage'; amounts: Amounts }
  /** Redacted text for the attempt's log. */
  | { type: 'log'; text: string }
  /** What the tool timeout applies to: a tool call, or a command that outlives its call and `continues` its clock. */
  | { type: 'tool-start'; id: string; continues?: string }
  | { type: 'tool-end'; id: string }
  /** A tool call that was made. It costs nothing more if the worker's hook has asked for it under the same id. */
  | { type: 'tool-used'; id: string };

export interface AttemptOutcome extends Ending {
  output: string;
  /** An agent's answer as JSON, when it was given a schema. */
  structured?: unknown;
  /** The workspace's files at the end, however it ended. */
  result?: Commit;
  retryAfterMs?: number;
  unknown?: Measure[];
  /** Rules that would have allowed the calls that the host refused. */
  refused?: string[];
}

export interface AttemptContext {
  /** The submitter's environment. It stays on this machine. */
  env: Environment;
  signal: AbortSignal;
  report(event: AttemptEvent): void;
  /** Puts the usage that was reported so far in the ledger, for an attempt that may outlive the coordinator. */
  saveUsage?(): void;
}

export interface RunningAttempt {
  /** Settles once no process and no workspace is left. It never rejects. */
  outcome: Promise<AttemptOutcome>;
  /** The workspace's files now, for a child job to start from. */
  snapshot(): Promise<Commit>;
  /** Brings a child job's change into the workspace, and gives the files that clash if it can't. */
  absorb(change: Change): Promise<string[]>;
}

/** Delivers attempts to workers. The tree, budget, retries and cancellation are none of its business. */
export interface Dispatcher {
  dispatch(spec: AttemptSpec, context: AttemptContext): RunningAttempt;
}
