import { redact } from '../../../common/secrets/redact';
import { oneLine } from '../../../common/text/plain';
import type { Ending } from '../../../contract/codes';
import type {
  JobResults,
  JobStatus,
  JobSummary,
  JobTree,
  JobUsage,
  TaskResult,
  TreeTask,
} from '../../../contract/job-schemas';
import {
  type AttemptRecord,
  type JobRecord,
  PLANNER_ID,
  type TaskRecord,
  type TaskSpec,
} from '../../../contract/records';
import { levelName } from '../../../contract/recursion';
import type { Measure, Usage } from '../../../contract/usage';
import { unappliedBefore } from '../../../jobs/engine/changes/unapplied';
import type { Engine } from '../../../jobs/engine/run/engine';

const MAX_TITLE = 100;
const MAX_TITLE_SOURCE = 2000;
const LISTED_FILES = 100;

export function summaryOf(engine: Engine, stored: JobRecord): JobSummary {
  const live = engine.jobs.get(stored.id);
  const job = live?.record ?? stored;
  const { id, ending, depth, terms, usage, changedFiles, startedAt } = job;
  const changes = {
    count: changedFiles.length,
    files: changedFiles.slice(0, LISTED_FILES),
    applied: job.appliedAt !== undefined,
    discarded: job.discardedAt !== undefined,
    builds_on: unappliedBefore(job, engine.services.ledger).map((earlier) => earlier.id),
    passed_over: job.passedOver,
  };
  return {
    job_id: id,
    ...stateOf(ending, startedAt !== undefined),
    title: titleOf(job.request),
    depth,
    parent_job_id: job.parentJobId ?? null,
    cwd: terms.cwd,
    created_at: new Date(job.createdAt).toISOString(),
    ended_at: timeOf(job.endedAt),
    usage: usageOf(usage, live?.wallSeconds ?? job.wallSeconds),
    changes: terms.checkout ? changes : null,
  };
}

export function statusOf(engine: Engine, job: JobRecord): JobStatus {
  const live = engine.jobs.get(job.id);
  return {
    ...summaryOf(engine, job),
    progress: live ? { total: live.tasks.size, ...live.progress } : engine.services.ledger.finalProgress(job.id),
    revision: live?.revision ?? 0,
    results: live ? null : { tasks: taskResultsOf(engine, job) },
  };
}

export function resultsOf(engine: Engine, job: JobRecord): JobResults {
  return { ...summaryOf(engine, job), results: { tasks: taskResultsOf(engine, job) } };
}

export function treeOf(engine: Engine, job: JobRecord): JobTree {
  const { ledger } = engine.services;
  const children = ledger.childrenOf(job.id);
  const childrenByTask = groupBy(children, (child) => child.parentTaskId);
  const live = new Map([...engine.attempts.values()].map(({ record }) => [record.id, record]));
  const attempts = ledger.attemptsOf(job.id).map((attempt) => live.get(attempt.id) ?? attempt);
  const attemptsByTask = groupBy(attempts, (attempt) => attempt.taskId);
  return {
    ...summaryOf(engine, job),
    level: levelName(job.depth),
    budget: job.terms.budget,
    tasks: ledger
      .tasksOf(job.id)
      .map((task) => treeTaskOf(task, attemptsByTask.get(task.spec.id) ?? [], childrenByTask.get(task.spec.id) ?? [])),
    children: children.map((child) => treeOf(engine, child)),
  };
}

function taskResultsOf({ services: { ledger } }: Engine, job: JobRecord): TaskResult[] {
  const childrenByTask = groupBy(ledger.childrenOf(job.id), (child) => child.parentTaskId);
  return ledger
    .tasksOf(job.id)
    .filter(({ spec, ending }) => spec.id !== PLANNER_ID || ending?.code !== 'ok')
    .map(({ spec: { id }, ending, output, attempts, refused }) => ({
      id,
      success: ending?.code === 'ok',
      code: ending?.code ?? null,
      message: ending?.message ?? null,
      output,
      attempts,
      child_job_ids: (childrenByTask.get(id) ?? []).map((child) => child.id),
      refused,
    }));
}

function treeTaskOf({ spec, ending }: TaskRecord, attempts: AttemptRecord[], children: JobRecord[]): TreeTask {
  return {
    id: spec.id,
    title: titleOf(spec.prompt ?? spec.run ?? ''),
    kind: kindOf(spec),
    ...stateOf(
      ending,
      attempts.some((attempt) => !attempt.ending),
    ),
    attempts: attempts.map(({ id, number, ending, startedAt, endedAt, result, usage }) => ({
      id,
      number,
      code: ending?.code ?? null,
      message: ending?.message ?? null,
      started_at: new Date(startedAt).toISOString(),
      ended_at: timeOf(endedAt),
      has_changes: result !== undefined,
      usage: usageOf(usage, Math.max(0, (endedAt ?? Date.now()) - startedAt) / 1000),
    })),
    child_job_ids: children.map((child) => child.id),
  };
}

function kindOf({ id, delegate, run }: TaskSpec): TreeTask['kind'] {
  if (id === PLANNER_ID) return 'planner';
  if (delegate) return 'delegate';
  return run === undefined ? 'agent' : 'run';
}

function stateOf(ending: Ending | undefined, hasStarted: boolean): Pick<JobSummary, 'status' | 'code' | 'message'> {
  if (!ending) return { status: hasStarted ? 'running' : 'pending', code: null, message: null };
  return { status: ending.code === 'ok' ? 'completed' : 'failed', code: ending.code, message: ending.message ?? null };
}

function usageOf({ amounts, unknown }: Usage, wallSeconds: number): JobUsage {
  const amount = (measure: Measure): number => Number((amounts[measure] ?? 0).toFixed(8));
  const known = (measure: Measure): number | null => (unknown.includes(measure) ? null : amount(measure));
  return {
    wall_seconds: Number(wallSeconds.toFixed(3)),
    tasks: amount('tasks'),
    model_calls: known('model_calls'),
    tool_calls: known('tool_calls'),
    output_bytes: amount('output_bytes'),
    input_tokens: known('input_tokens'),
    output_tokens: known('output_tokens'),
    cost_usd: known('cost_usd'),
    metered_cost_usd: amount('cost_usd'),
  };
}

function titleOf(text: string): string {
  return oneLine(redact(text.slice(0, MAX_TITLE_SOURCE)), MAX_TITLE);
}

function timeOf(time: number | undefined): string | null {
  return time === undefined ? null : new Date(time).toISOString();
}

function groupBy<Item, Key>(items: Item[], keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const group = groups.get(keyOf(item)) ?? [];
    group.push(item);
    groups.set(keyOf(item), group);
  }
  return groups;
}
