import type { HostName } from '../config/hosts';
import type { BUDGET_LIMITS, JOB_LIMITS } from '../config/limits';
import type { HostRules } from './agent-work';
import type { Change, Checkout, Commit } from './changes';
import type { Ending } from './codes';
import type { TaskInput } from './submission';
import type { Amounts, Usage } from './usage';

export type TaskSpec = TaskInput & { id: string };

/** What a job's agents may do. A child job never has more permissions than its parent. */
interface Permissions {
  allowedTools: string[];
  isReadOnly: boolean;
  bypassesPrompts: boolean;
  /** The person's own rules for each host, as they were at submission. */
  hostRules: Partial<Record<HostName, HostRules>>;
}

/** A job's limits, permissions and other settings, fixed when it is submitted. */
export interface Terms extends Record<keyof typeof JOB_LIMITS, number> {
  workers_by_depth: number[];
  budget: Record<keyof typeof BUDGET_LIMITS, number>;
  max_attempts: number;
  cwd: string;
  /** The project's root. A project's jobs share `workers_by_depth`. Missing in jobs stored by version 0.1.0. */
  project?: string;
  /** Unset when tasks run in `cwd` itself. */
  checkout?: Checkout;
  setup?: string;
  /** The submitter's, for the files that tasks make. Without it, the coordinator's applies. */
  umask?: number;
  plan: boolean;
  agent: HostName;
  model?: string;
  permissions: Permissions;
  /** Whether an agent submitted this job or one of its ancestors. Such a job may not have `run` tasks. */
  isUnderAgent: boolean;
}

export interface JobRecord {
  id: string;
  runId: string;
  parentJobId?: string;
  parentTaskId?: string;
  parentAttemptId?: string;
  depth: number;
  request: string;
  terms: Terms;
  sessionId?: string;
  /** Earlier jobs of the session whose unapplied changes are included in `base`. */
  follows: string[];
  /** Earlier jobs of the session whose changes were left out, because they conflict with the person's files. */
  passedOver: string[];
  base?: Commit;
  /** `base` with the changes of the tasks that ended `ok`. */
  head?: Commit;
  changedFiles: string[];
  usage: Usage;
  wallSeconds: number;
  ending?: Ending;
  createdAt: number;
  startedAt?: number;
  endedAt?: number;
  appliedAt?: number;
  discardedAt?: number;
}

export interface TaskRecord {
  spec: TaskSpec;
  attempts: number;
  output: string;
  /** Rules that would allow the calls that the host refused to this task's agent or to the agents of its child jobs. */
  refused: string[];
  ending?: Ending;
}

export interface AttemptRecord {
  id: string;
  jobId: string;
  taskId: string;
  number: number;
  /** The random value of `MARKER_VARIABLE` in the environment of all the attempt's processes. */
  marker: string;
  base?: Commit;
  /** The commit of the workspace's files at the end, if the attempt changed any. */
  result?: Commit;
  usage: Usage;
  ending?: Ending;
  startedAt: number;
  endedAt?: number;
  appliedAt?: number;
}

/** The id of the task that plans a job. A submitted task can't have it, because ids can't contain brackets. */
export const PLANNER_ID = '(plan)';

/** The change between two commits; `undefined` if they are the same or either is missing. */
export function changeBetween(from: Commit | undefined, to: Commit | undefined): Change | undefined {
  return from && to && from !== to ? { from, to } : undefined;
}

/** The period since a job's start or its latest retry. The job's limits apply to each round separately. */
export interface Round {
  /** When the round began, by the wall clock: no other clock survives a restart of the coordinator. */
  since: number;
  secondsBefore: number;
  usedBefore: Amounts;
  /** Why the job was being stopped, if it was. */
  stop?: Ending;
}

/** One write of a job's changes to a checkout. */
export interface ApplyRecord {
  id: string;
  jobId: string;
  /** Set if one attempt's changes were applied, and not the whole job's. */
  attemptId?: string;
  /** The jobs that it marked as applied. */
  jobIds: string[];
  top: string;
  /** What it changed in the person's files. */
  made: Change;
}
