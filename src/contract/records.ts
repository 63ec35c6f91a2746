import type { HostName } from '../config/hosts';
import type { BUDGET_LIMITS, JOB_LIMITS } from '../config/limits';
import type { HostRules } from './agent-work';
import type { Change, Checkout, Commit } from './changes';
import type { Ending } from './codes';
import type { TaskInput } from './submission';
import type { Amounts, Usage } from './usage';

export type TaskSpec = TaskInput & { id: string };

/** What a job's agents may do. A child has at most its parent's. */
interface Permissions {
  allowedTools: string[];
  isReadOnly: boolean;
  bypassesPrompts: boolean;
  /** The person's own rules for each host, as they were at submission. */
  hostRules: Partial<Record<HostName, HostRules>>;
}

/** The limits and permissions that a job started with, and keeps. */
export interface Terms extends Record<keyof typeof JOB_LIMITS, number> {
  workers_by_depth: number[];
  budget: Record<keyof typeof BUDGET_LIMITS, number>;
  max_attempts: number;
  cwd: string;
  /** The root of its project, whose jobs share `workers_by_depth`. Jobs stored by version 0.1.0 lack it. */
  project?: string;
  /** Unset when tasks run in `cwd` itself. */
  checkout?: Checkout;
  setup?: string;
  plan: boolean;
  agent: HostName;
  model?: string;
  permissions: Permissions;
  /** Whether an agent asked for this job or one above it, which rules out `run` tasks. */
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
  /** Earlier jobs of the session whose unapplied changes `base` holds. */
  follows: string[];
  /** Those whose changes it lacks, because they clash with the person's files. */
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
  /** Calls that the host refused to this task's agent or to those below it, as rules that would allow them. */
  refused: string[];
  ending?: Ending;
}

export interface AttemptRecord {
  id: string;
  jobId: string;
  taskId: string;
  number: number;
  /** The random mark in the environment of all its processes. */
  marker: string;
  base?: Commit;
  /** Its files when it ended, if it changed any. */
  result?: Commit;
  usage: Usage;
  ending?: Ending;
  startedAt: number;
  endedAt?: number;
  appliedAt?: number;
}

/** The id of the task that plans a job. No one's own task can have it. */
export const PLANNER_ID = '(plan)';

/** The change between two commits, unless there is none. */
export function changeBetween(from: Commit | undefined, to: Commit | undefined): Change | undefined {
  return from && to && from !== to ? { from, to } : undefined;
}

/** A job's start, or its latest retry: the point that its limits count from. */
export interface Round {
  /** By the wall clock, which alone spans two coordinators. */
  since: number;
  secondsBefore: number;
  usedBefore: Amounts;
  /** Why it was stopping, if it was. */
  stop?: Ending;
}
