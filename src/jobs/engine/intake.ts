import { createHash } from 'node:crypto';
import type { Environment } from '../../common/environment';
import { Refusal } from '../../contract/codes';
import type { JobRecord } from '../../contract/records';
import type { Submission } from '../../contract/submission';
import { movedOnto, unappliedBefore, withUnapplied } from './changes/unapplied';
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

/** Submits a job, for the owner or for the worker `maker`, and gives its id. A repeated key gives the first job's. */
export async function submit(
  engine: Engine,
  submission: Submission,
  defaults: Defaults,
  { maker, idempotencyKey }: { maker?: LiveAttempt; idempotencyKey?: string } = {},
): Promise<string> {
  const { ledger } = engine.services;
  const key = idempotencyKey && `${maker?.record.id ?? 'owner'}:${idempotencyKey}`;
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

  const parent = parentOf(engine, submission, maker);
  if (parent && submission.env) throw new Refusal('permission_denied', "env: a child job has its parent's environment");
  const env = parent?.env ?? submission.env ?? defaults.env;
  const draft = await (parent
    ? draftSubmittedChild(parent, submission, maker)
    : draftRootJob(submission, defaults.cwd, env, engine.services));
  // Drafting takes time, in which the same request may have arrived again, or the parent may have stopped.
  const raced = repeated();
  if (raced) return raced;
  if (parent) refuseIfStopped(parent, maker);
  const remember = (): void => (key ? ledger.addSubmission(key, digest, draft.record.id) : undefined);
  return engine.start(draft, env, parent, maker, remember).record.id;
}

/**
 * Runs a failed root job's unfinished work again, with its limits anew, the caller's environment and today's files. If
 * those clash with its finished work it keeps its old files, and gives the ones that clash.
 */
export async function retry(engine: Engine, job: JobRecord, env: Environment): Promise<string[]> {
  refuseToRetry(job);
  // What has been applied is no longer this job's to hand over.
  const unapplied = job.appliedAt ? { ...job, base: job.head, changedFiles: [] } : job;
  const { job: moved, conflicts } = await onTodaysFiles(unapplied, engine.services);
  // That took time, in which another caller may have been first.
  if (engine.services.ledger.job(job.id)?.endedAt !== job.endedAt)
    throw new Refusal('conflict', `job ${job.id} has changed meanwhile`);
  engine.resume({ ...moved, appliedAt: undefined, discardedAt: undefined }, env);
  return conflicts;
}

async function onTodaysFiles(job: JobRecord, { ledger, storeOf }: Services): ReturnType<typeof movedOnto> {
  if (!job.terms.checkout) return { job, conflicts: [] };
  const store = storeOf(job.terms.checkout);
  const snapshot = await store.snapshot().catch(refuseSnapshot);
  const { commit } = await withUnapplied(store, snapshot, unappliedBefore(job, ledger));
  return movedOnto(store, commit, job);
}

function refuseToRetry({ id, runId, parentJobId, ending }: JobRecord): void {
  if (parentJobId) throw new Refusal('invalid_request', `job ${id} is a child: retry its run, ${runId}`);
  if (!ending) throw new Refusal('conflict', `job ${id} is still running`);
  if (ending.code === 'ok') throw new Refusal('conflict', `job ${id} has completed, so there is nothing to retry`);
}

function parentOf(engine: Engine, { config }: Submission, maker?: LiveAttempt): LiveJob | undefined {
  const claimed = config?.parent_job_id;
  if (maker) {
    if (!claimed || claimed === maker.job.record.id) return maker.job;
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

function refuseIfStopped(parent: LiveJob, maker?: LiveAttempt): void {
  if (!parent.signal.aborted && !maker?.isOver && parent.progress.ended < parent.tasks.size) return;
  const { code, message = code } = prevailing(parent.stops, { code: 'cancelled', message: 'its parent is ending' });
  throw new Refusal(code, message);
}
