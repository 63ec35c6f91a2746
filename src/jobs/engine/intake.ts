import { createHash } from 'node:crypto';
import type { Environment } from '../../common/environment';
import { Refusal } from '../../contract/codes';
import type { JobRecord } from '../../contract/records';
import type { Submission } from '../../contract/submission';
import { rebaseJob, unappliedBefore, withUnapplied } from './changes/unapplied';
import type { LiveAttempt } from './live/live-attempt';
import type { LiveJob } from './live/live-job';
import { prevailing } from './live/precedence';
import type { Services } from './live/services';
import type { Engine } from './run/engine';
import { draftRootJob, draftSubmittedChild, refuseSnapshot } from './submit/admission';

/** What a job gets when its submitter names no folder or environment. */
export interface Defaults {
  cwd: string;
  env: Environment;
}

interface Submitting {
  submitter?: LiveAttempt;
  idempotencyKey?: string;
  /** Aborts when the caller has gone away. */
  signal?: AbortSignal;
}

/** Submits a job for the owner or for the worker `submitter`, and returns its id: the same id for a repeated key. */
export async function submit(
  engine: Engine,
  submission: Submission,
  defaults: Defaults,
  { submitter, idempotencyKey, signal }: Submitting = {},
): Promise<string> {
  const { ledger } = engine.services;
  const key = idempotencyKey && `${submitter?.record.id ?? 'owner'}:${idempotencyKey}`;
  const digest = createHash('sha256')
    .update(JSON.stringify({ ...submission, env: undefined }))
    .digest('hex');
  const repeated = (): string | undefined => {
    const first = key ? ledger.submissionWith(key) : undefined;
    if (first && first.digest !== digest)
      throw new Refusal('conflict', 'Idempotency-Key: it was used for another request');
    return first?.jobId;
  };
  const known = repeated();
  if (known) return known;

  const parent = parentOf(engine, submission, submitter);
  if (parent && submission.env) throw new Refusal('permission_denied', "env: a child job has its parent's environment");
  const env = parent?.env ?? submission.env ?? defaults.env;
  const draft = await (parent
    ? draftSubmittedChild(parent, submission, submitter)
    : draftRootJob(submission, defaults.cwd, env, engine.services));
  // While the draft was made, the same request may have arrived again, or the parent may have stopped.
  const raced = repeated();
  if (raced) return raced;
  if (parent) refuseIfStopped(parent, submitter);
  // Nobody would learn the job's id, so nobody could cancel it.
  if (signal?.aborted) throw new Refusal('cancelled', 'the caller went away before the job could start');
  const remember = (): void => (key ? ledger.addSubmission(key, digest, draft.record.id) : undefined);
  return engine.start(draft, env, parent, submitter, remember).record.id;
}

/**
 * Runs a failed root job's unfinished tasks again, with fresh limits, the caller's environment and the current files.
 * If those conflict with its finished work, the job keeps its old files, and the conflicting files are returned.
 */
export async function retry(engine: Engine, job: JobRecord, env: Environment): Promise<string[]> {
  refuseToRetry(job);
  // Changes that were already applied become part of the job's base, so that they aren't applied twice.
  const unapplied = job.appliedAt ? { ...job, base: job.head, changedFiles: [] } : job;
  const { job: moved, conflicts } = await rebaseOnCurrentFiles(unapplied, env, engine.services);
  // Another caller may have retried the job during the snapshot.
  if (engine.services.ledger.job(job.id)?.endedAt !== job.endedAt)
    throw new Refusal('conflict', `job ${job.id} has changed meanwhile`);
  engine.resume({ ...moved, appliedAt: undefined, discardedAt: undefined }, env);
  return conflicts;
}

async function rebaseOnCurrentFiles(
  job: JobRecord,
  env: Environment,
  { ledger, storeOf }: Services,
): ReturnType<typeof rebaseJob> {
  if (!job.terms.checkout) return { job, conflicts: [] };
  const store = storeOf(job.terms.checkout);
  const snapshot = await store.snapshot(env).catch(refuseSnapshot);
  const { commit } = await withUnapplied(store, snapshot, unappliedBefore(job, ledger));
  return rebaseJob(store, commit, job);
}

function refuseToRetry({ id, runId, parentJobId, ending }: JobRecord): void {
  if (parentJobId) throw new Refusal('invalid_request', `job ${id} is a child: retry its run, ${runId}`);
  if (!ending) throw new Refusal('conflict', `job ${id} is still running`);
  if (ending.code === 'ok') throw new Refusal('conflict', `job ${id} has completed, so there is nothing to retry`);
}

function parentOf(engine: Engine, { config }: Submission, submitter?: LiveAttempt): LiveJob | undefined {
  const claimed = config?.parent_job_id;
  if (submitter) {
    if (!claimed || claimed === submitter.job.record.id) return submitter.job;
    throw new Refusal(
      'permission_denied',
      "config.parent_job_id: a worker's job is the child of that worker's own job",
    );
  }
  if (!claimed) return undefined;
  const parent = engine.jobs.get(claimed);
  if (parent) return parent;
  const code = engine.services.ledger.job(claimed) ? 'conflict' : 'not_found';
  throw new Refusal(code, 'config.parent_job_id: there is no such job running');
}

function refuseIfStopped(parent: LiveJob, submitter?: LiveAttempt): void {
  if (!parent.signal.aborted && !submitter?.isOver && parent.progress.ended < parent.tasks.size) return;
  const { code, message = code } = prevailing(parent.stops, { code: 'cancelled', message: 'its parent is ending' });
  throw new Refusal(code, message);
}
