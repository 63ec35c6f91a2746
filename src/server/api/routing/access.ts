import { timingSafeEqual } from 'node:crypto';
import { Refusal } from '../../../contract/codes';
import type { JobRecord } from '../../../contract/records';
import type { LiveAttempt } from '../../../jobs/engine/live/live-attempt';
import { earlierTasks } from '../../../jobs/engine/run/earlier-tasks';
import type { Engine } from '../../../jobs/engine/run/engine';
import type { Coordinator, Route } from './route';
import { digestOf } from './viewers';

// The dashboard may use only these routes, so a new route is closed to it by default.
const VIEWER_ROUTES = new Set([
  'get /jobs',
  'get /jobs/{id}/tree',
  'get /jobs/{id}/logs',
  'get /jobs/{id}/diff',
  'post /jobs/{id}/cancel',
  'get /sessions',
  'get /sessions/{id}/decisions',
  'get /dashboard/pulse',
]);

/** Who is calling: the owner, a page of the dashboard, or the worker of one running attempt. */
export type Caller = { role: 'owner' | 'viewer'; attempt?: undefined } | { role: 'worker'; attempt: LiveAttempt };

export function identify(key: string | undefined, { ownerKeys, viewers, engine }: Coordinator): Caller {
  if (!key) throw new Refusal('auth_failed', 'X-API-Key: the header is missing');
  if (ownerKeys.some((ownerKey) => isSameSecret(key, ownerKey))) return { role: 'owner' };
  const attempt = [...engine.attempts.values()].find(({ spec }) => isSameSecret(key, spec.token));
  if (attempt) return { role: 'worker', attempt };
  if (viewers.admit(key)) return { role: 'viewer' };
  throw new Refusal('auth_failed', "X-API-Key: the key is wrong, or is a worker's token whose attempt has ended");
}

/** Refuses a caller whose role may not use the route. */
export function authorise({ role }: Caller, { method, path, only }: Route): void {
  if (role === 'viewer' && !VIEWER_ROUTES.has(`${method} ${path}`))
    throw new Refusal('permission_denied', 'the dashboard may only read and cancel');
  if (role !== 'viewer' && only && only !== role)
    throw new Refusal('permission_denied', `only the ${only} may do this`);
}

/** Compares in constant time. */
function isSameSecret(given: string, secret: string): boolean {
  return timingSafeEqual(Buffer.from(digestOf(given)), Buffer.from(digestOf(secret)));
}

/** Whether the caller is a worker whose task comes after the given task, and so may read that task's logs. */
export function comesAfter({ attempt }: Caller, jobId?: string, taskId?: string): boolean {
  const earlier = attempt ? earlierTasks(attempt.job, attempt.spec.taskId) : [];
  return earlier.some((each) => each.jobId === jobId && each.task.spec.id === taskId);
}

/**
 * Finds a job, or refuses if the caller may not use it. A worker may use the jobs that its attempt submitted, and read
 * the child jobs of tasks that its own task comes after. Both include all descendants.
 */
export function jobFor(caller: Caller, id: string, engine: Engine, { method }: Route): JobRecord {
  const { attempt } = caller;
  const find = (jobId: string): JobRecord | undefined =>
    engine.jobs.get(jobId)?.record ?? engine.services.ledger.job(jobId);
  const job = find(id);
  if (!job) throw new Refusal('not_found', `there is no job ${/^[\w-]{1,30}$/.test(id) ? id : 'with that id'}`);
  if (!attempt) return job;
  for (let above: JobRecord | undefined = job; above; above = find(above.parentJobId ?? '')) {
    if (above.parentAttemptId === attempt.record.id) return job;
    if (method === 'get' && comesAfter(caller, above.parentJobId, above.parentTaskId)) return job;
  }
  throw new Refusal('permission_denied', `job ${id} is outside this worker's subtree`);
}
