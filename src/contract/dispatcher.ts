import * as z from 'zod';
import type { Environment } from '../common/environment';
import type { AgentWork } from './agent-work';
import type { Change, Checkout, Commit } from './changes';
import { CODES } from './codes';
import { MEASURES } from './usage';

/** Everything needed to run one attempt. It is plain data, so that it can be sent to another machine. */
export interface AttemptSpec {
  id: string;
  jobId: string;
  taskId: string;
  depth: number;
  marker: string;
  /** The worker's key to the API. */
  token: string;
  work: { type: 'run'; command: string } | ({ type: 'agent' } & AgentWork);
  place: { type: 'in-place'; cwd: string } | WorkspacePlace;
  umask?: number;
}

export interface WorkspacePlace {
  type: 'workspace';
  checkout: Checkout;
  base: Commit;
  setup?: string;
  runId: string;
  /** The tasks whose ignored files, such as a build's output, this one starts with. */
  builtBy: TaskKey[];
  /** Whether a later task starts with this one's ignored files. */
  hasFollowers: boolean;
}

export interface TaskKey {
  jobId: string;
  taskId: string;
}

export const eventSchema = z.discriminatedUnion('type', [
  z.strictObject({ type: z.literal('started') }),
  // The agent has given its report, and only its background commands keep its host from exiting.
  z.strictObject({ type: z.literal('idle') }),
  // An idle agent is working again, for example because a background command has ended.
  z.strictObject({ type: z.literal('busy') }),
  z.strictObject({ type: z.literal('usage'), amounts: z.partialRecord(z.enum(MEASURES), z.number()) }),
  // Redacted text for the attempt's log.
  z.strictObject({ type: z.literal('log'), text: z.string() }),
  // Starts the tool timeout. A command that outlives its tool call names that call in `continues`, and keeps its clock.
  z.strictObject({ type: z.literal('tool-start'), id: z.string(), continues: z.string().optional() }),
  z.strictObject({ type: z.literal('tool-end'), id: z.string() }),
  // Counts a tool call, unless the worker's hook has already charged the budget for the same id.
  z.strictObject({ type: z.literal('tool-used'), id: z.string() }),
]);
export type AttemptEvent = z.infer<typeof eventSchema>;

export const outcomeSchema = z.object({
  code: z.enum(CODES),
  message: z.string().optional(),
  output: z.string(),
  /** An agent's answer as JSON, when it was given a schema. */
  structured: z.unknown().optional(),
  /** The commit of the workspace's files at the end, even if the attempt failed. */
  result: z.string().optional(),
  retryAfterMs: z.number().optional(),
  unknown: z.array(z.enum(MEASURES)).optional(),
  /** Rules that would have allowed the calls that the host refused. */
  refused: z.array(z.string()).optional(),
});
export type AttemptOutcome = z.infer<typeof outcomeSchema>;

export interface AttemptContext {
  /** The submitter's environment. It stays on this machine. */
  env: Environment;
  signal: AbortSignal;
  report(event: AttemptEvent): void;
  /** Saves the usage reported so far to the ledger, for a remote attempt that may outlive the coordinator. */
  saveUsage?(): void;
}

export interface RunningAttempt {
  /** Resolves once the attempt's processes and workspace are gone. It never rejects. */
  outcome: Promise<AttemptOutcome>;
  /** Commits the workspace's current files, for a child job to start from. */
  snapshot(): Promise<Commit>;
  /** Merges a child job's change into the workspace. Returns the conflicting files, or none on success. */
  absorb(change: Change): Promise<string[]>;
}

/** Runs attempts, on this machine or another. The job tree, budgets, retries and cancelling are left to the engine. */
export interface Dispatcher {
  dispatch(spec: AttemptSpec, context: AttemptContext): RunningAttempt;
}
