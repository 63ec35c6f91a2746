import { resolve } from 'node:path';
import type { Environment } from '../../../common/environment';
import { messageOf } from '../../../common/errors';
import type { Commit } from '../../../contract/changes';
import { Refusal } from '../../../contract/codes';
import { newId } from '../../../contract/ids';
import { type AttemptRecord, type JobRecord, PLANNER_ID, type TaskSpec, type Terms } from '../../../contract/records';
import { detectCircularReference, validateDepth } from '../../../contract/recursion';
import type { Submission, TaskInput } from '../../../contract/submission';
import { noUsage } from '../../../contract/usage';
import { withUnapplied } from '../changes/unapplied';
import type { LiveAttempt } from '../live/live-attempt';
import type { LiveJob } from '../live/live-job';
import type { Services } from '../live/services';
import { subTasksOf } from './sub-tasks';
import { allTasks, checkTaskCount, checkTasks } from './task-list';
import { childTerms, rootTerms } from './terms';

/** A job that has passed every check, and is not in the ledger yet. */
export interface Draft {
  record: JobRecord;
  tasks: TaskSpec[];
}

/** Drafts a root job, which starts from a snapshot of the person's current files. */
export async function draftRootJob(
  submission: Submission,
  defaultCwd: string,
  env: Environment,
  services: Services,
): Promise<Draft> {
  const { config = {} } = submission;
  const terms = await rootTerms(config, resolve(defaultCwd, config.cwd ?? '.'), env);
  const depth = config.current_depth ?? 0;
  if (depth > terms.max_recursion_depth) {
    throw new Refusal(
      'depth_exceeded',
      `config.current_depth: ${depth} is past max_recursion_depth (${terms.max_recursion_depth})`,
    );
  }
  const draft = draftJob(submission, terms, depth);
  checkTaskCount(draft.tasks, draft.record, terms.budget.tasks);
  if (!terms.checkout) return draft;
  const store = services.storeOf(terms.checkout);
  const snapshot = await store.snapshot(env).catch(refuseSnapshot);
  const earlier = config.session_id ? services.ledger.unappliedOfSession(config.session_id) : [];
  const here = earlier.filter((job) => job.terms.checkout?.top === terms.checkout?.top);
  const { commit, included } = await withUnapplied(store, snapshot, here);
  const passedOver = here.map(({ id }) => id).filter((id) => !included.includes(id));
  Object.assign(draft.record, { sessionId: config.session_id, follows: included, passedOver });
  return startingFrom(draft, commit);
}

/** Drafts a child job that a worker submits, or that the owner adds under a running job. */
export async function draftSubmittedChild(
  parent: LiveJob,
  submission: Submission,
  submitter?: LiveAttempt,
): Promise<Draft> {
  const { terms } = parent.record;
  const work = submitter?.spec.work;
  const inherited: Terms =
    work?.type === 'agent'
      ? {
          ...terms,
          agent: work.host,
          model: work.model,
          isUnderAgent: true,
          permissions: { ...terms.permissions, isReadOnly: work.isReadOnly },
        }
      : terms;
  const draft = draftChild(parent, submission, inherited, submitter?.record);
  // If no task at all is left in the budget, `hasLeft` stops the run, as any exhausted limit does.
  if (parent.budget.hasLeft('tasks'))
    checkTaskCount(draft.tasks, draft.record, Math.min(draft.record.terms.budget.tasks, parent.budget.left('tasks')));
  const base =
    terms.checkout && submitter?.dispatched
      ? await submitter.dispatched.snapshot().catch(refuseSnapshot)
      : parent.record.head;
  return startingFrom(draft, base);
}

/** Drafts the child job of a `delegate` task. */
export function draftDelegatedJob(parent: LiveJob, task: TaskSpec, attempt: AttemptRecord): Draft {
  const { terms, head } = parent.record;
  const { prompt, run = '', agent, model, timeout_seconds } = task;
  const submission: Submission = {
    request: prompt ?? run,
    tasks: task.tasks ?? (prompt === undefined ? [{ run }] : undefined),
    config: { agent, model, enable_ai_analysis: terms.plan, budget: { wall_seconds: timeout_seconds } },
  };
  return startingFrom(draftChild(parent, submission, terms, attempt), head);
}

function draftChild(parent: LiveJob, submission: Submission, inherited: Terms, attempt?: AttemptRecord): Draft {
  const check = validateDepth(parent.record.depth, inherited.max_recursion_depth);
  if (!check.valid) throw new Refusal(check.code, check.error);
  const terms = childTerms(inherited, submission.config ?? {}, check.nextDepth);
  const draft = draftJob(submission, terms, check.nextDepth);
  // Another host has its own rules, which may allow what this agent's rules forbid.
  const hosts = [terms.agent, ...allTasks(draft.tasks).map((task) => task.agent ?? terms.agent)];
  if (terms.isUnderAgent && hosts.some((host) => host !== inherited.agent)) {
    throw new Refusal('permission_denied', `agent: an agent can delegate only to its own host, ${inherited.agent}`);
  }
  refuseCycle(parent, draft);
  const { runId, id } = parent.record;
  Object.assign(draft.record, { runId, parentJobId: id, parentTaskId: attempt?.taskId, parentAttemptId: attempt?.id });
  return draft;
}

function draftJob({ request, tasks: given }: Submission, terms: Terms, depth: number): Draft {
  const listed = given ?? subTasksOf(request);
  const tasks =
    listed || !terms.plan ? checkTasks(listed ?? [{ prompt: request }]) : [{ id: PLANNER_ID, prompt: request }];
  const mayRun = !terms.isUnderAgent && !terms.permissions.isReadOnly;
  if (!mayRun && allTasks(tasks).some((task) => task.run !== undefined)) {
    throw new Refusal(
      'permission_denied',
      "tasks: a run task is a shell without the host's rules, so no agent's or read-only job may have one",
    );
  }
  const id = newId();
  const fresh = {
    follows: [],
    passedOver: [],
    changedFiles: [],
    usage: noUsage(),
    wallSeconds: 0,
    createdAt: Date.now(),
  };
  return { record: { id, runId: id, depth, request, terms, ...fresh }, tasks };
}

function refuseCycle(parent: LiveJob, { record, tasks }: Draft): void {
  const { lineage } = parent;
  const normal = (text: string): string => text.trim().replace(/\s+/g, ' ').toLowerCase();
  const content = (list: readonly TaskInput[]): unknown[] =>
    list.map(({ prompt, run, delegate = false, tasks = [] }) => [
      prompt && normal(prompt),
      run,
      delegate,
      content(tasks),
    ]);
  const requests = lineage.map((job) => normal(job.record.request));
  const taskLists = lineage.map((job) => JSON.stringify(content([...job.tasks.values()].map((task) => task.spec))));
  if (detectCircularReference(requests, normal(record.request))) {
    throw new Refusal('circular_request', 'request: a job above this one has the same request');
  }
  if (detectCircularReference(taskLists, JSON.stringify(content(tasks)))) {
    throw new Refusal('circular_request', 'tasks: a job above this one has the same tasks');
  }
}

function startingFrom({ record, tasks }: Draft, base: Commit | undefined): Draft {
  return { record: { ...record, base, head: base }, tasks };
}

/** Turns the error of a failed snapshot into a refusal of the request. */
export function refuseSnapshot(error: unknown): never {
  throw new Refusal('invalid_request', `the folder's files could not be read: ${messageOf(error)}`);
}
