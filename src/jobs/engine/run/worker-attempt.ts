import type { Ending } from '../../../contract/codes';
import type { AttemptSpec } from '../../../contract/dispatcher';
import { newKey } from '../../../contract/ids';
import { type AttemptRecord, PLANNER_ID, type TaskSpec } from '../../../contract/records';
import { taskTimeoutAt } from '../../../contract/recursion';
import { WORKER_ADAPTERS } from '../../../hosts/workers';
import { LiveAttempt } from '../live/live-attempt';
import type { LiveJob } from '../live/live-job';
import { builders, earlierTasks, hasFollowers } from './earlier-tasks';
import type { Engine } from './engine';
import { PLAN_JSON_SCHEMA, type PlannedOutcome, plannerPrompt, readPlan } from './planner';
import { taskPrompt, workerBriefing } from './prompts';

/** Runs a worker's attempt and returns its outcome, which for a planner includes the planned tasks. */
export async function runWorkerAttempt(engine: Engine, attempt: LiveAttempt): Promise<PlannedOutcome> {
  const { job, record, spec } = attempt;
  engine.attempts.set(spec.token, attempt);
  const outcome = await attempt.run();
  engine.attempts.delete(spec.token);
  if (record.taskId === PLANNER_ID) return readPlan(job, outcome);
  return job.record.terms.permissions.isReadOnly ? { ...outcome, result: undefined } : outcome;
}

/** Prepares a worker's attempt at a task. `previous` is how the last attempt ended. */
export function workerAttempt(
  engine: Engine,
  job: LiveJob,
  task: TaskSpec,
  record: AttemptRecord,
  previous?: Ending,
): LiveAttempt {
  const { depth, terms } = job.record;
  const spec: AttemptSpec = {
    id: record.id,
    jobId: record.jobId,
    taskId: task.id,
    depth,
    marker: record.marker,
    token: newKey(),
    work: workOf(job, task, previous),
    place: placeOf(engine, job, task, record),
    umask: terms.umask,
  };
  // A root job's task has no default timeout: only the run's deadline limits it.
  const timeout = task.timeout_seconds ?? (depth > 0 ? taskTimeoutAt(depth, terms.task_timeout_seconds) : undefined);
  return new LiveAttempt(job, record, spec, timeout, engine.services);
}

function placeOf({ services }: Engine, job: LiveJob, { id }: TaskSpec, { base }: AttemptRecord): AttemptSpec['place'] {
  const { runId, terms } = job.record;
  const { checkout, cwd } = terms;
  if (!checkout || !base) return { type: 'in-place', cwd };
  const setup = id === PLANNER_ID || terms.permissions.isReadOnly ? undefined : terms.setup;
  // Ignored files never go to another machine, and the next task may run on one.
  const handedOn = services.remote
    ? { builtBy: [], hasFollowers: false }
    : { builtBy: builders(earlierTasks(job, id), services.ledger), hasFollowers: hasFollowers(job, id) };
  return { type: 'workspace', checkout, base, setup, runId, ...handedOn };
}

function workOf(job: LiveJob, task: TaskSpec, previous?: Ending): AttemptSpec['work'] {
  if (task.run !== undefined) return { type: 'run', command: task.run };
  const { agent, model, permissions, cwd, checkout } = job.record.terms;
  const host = task.agent ?? agent;
  const isPlanner = task.id === PLANNER_ID;
  const isReadOnly = isPlanner || permissions.isReadOnly;
  const errors = previous?.code === 'invalid_output' ? previous.message : undefined;
  return {
    type: 'agent',
    host,
    // One host's model means nothing to another.
    model: task.model ?? (host === agent ? model : undefined),
    prompt: isPlanner ? plannerPrompt(job, task, errors) : taskPrompt(job, task),
    briefing: workerBriefing(job, isReadOnly),
    outputSchema: isPlanner ? PLAN_JSON_SCHEMA : undefined,
    isReadOnly,
    bypassesPrompts: permissions.bypassesPrompts,
    allowedTools: permissions.allowedTools,
    rules: permissions.hostRules[host],
    setup: WORKER_ADAPTERS[host].readSetup?.(cwd, checkout?.top ?? cwd, job.env),
    costLeftUsd: job.budget.left('cost_usd'),
    secondsLeft: job.msToDeadline / 1000,
  };
}
