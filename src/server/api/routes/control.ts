import * as z from 'zod';
import { jobStatusSchema, prunedSchema } from '../../../contract/job-schemas';
import { environmentSchema, submissionSchema } from '../../../contract/submission';
import { prune, shieldedFromPruning } from '../../../jobs/engine/changes/prune';
import { retry, submit } from '../../../jobs/engine/intake';
import { route } from '../routing/route';
import { statusOf } from './views';

const jobId = z.object({ job_id: z.string() });

export const CONTROL_ROUTES = [
  route({
    method: 'post',
    path: '/orchestrate',
    summary: 'Submit a job. The same Idempotency-Key header gives the same job',
    body: submissionSchema,
    reply: jobId,
    async handle({ engine, coordinator, caller, body, http }) {
      const idempotencyKey = http.req.header('Idempotency-Key');
      const submitting = { submitter: caller.attempt, idempotencyKey, signal: http.req.raw.signal };
      return { job_id: await shieldedFromPruning(() => submit(engine, body, coordinator.defaults, submitting)) };
    },
  }),
  route({
    method: 'post',
    path: '/jobs/{id}/cancel',
    summary: 'Cancel a job and all below it, and answer once they have ended',
    reply: jobStatusSchema,
    async handle({ engine, job }) {
      const live = engine.jobs.get(job().id);
      live?.stop({ code: 'cancelled', message: 'it was cancelled' });
      await live?.done;
      return statusOf(engine, job());
    },
  }),
  route({
    method: 'post',
    path: '/jobs/{id}/retry',
    summary: "Run a failed job's unfinished tasks again",
    only: 'owner',
    body: z.strictObject({ env: environmentSchema.optional() }),
    reply: jobId.extend({
      conflicts: z
        .array(z.string())
        .describe('the conflicting files that kept the job from restarting on the current tree'),
    }),
    async handle({ engine, coordinator, job, body }) {
      const { env = coordinator.defaults.env } = body;
      return { job_id: job().id, conflicts: await shieldedFromPruning(() => retry(engine, job(), env)) };
    },
  }),
  route({
    method: 'post',
    path: '/prune',
    summary: 'Remove runs that have ended',
    only: 'owner',
    body: z.strictObject({ older_than_days: z.number().min(0).default(0), unapplied: z.boolean().default(false) }),
    reply: prunedSchema,
    handle: ({ engine, body }) => prune(engine.services, body.older_than_days, body.unapplied),
  }),
  route({
    method: 'post',
    path: '/tool-calls',
    summary: "Ask the run's budget for one tool call",
    only: 'worker',
    body: z.strictObject({ id: z.string().max(200) }),
    reply: z.object({ granted: z.boolean() }),
    handle: ({ caller, body }) => ({ granted: caller.attempt?.askForToolCall(body.id) ?? false }),
  }),
  route({
    method: 'post',
    path: '/retire',
    summary: 'End a coordinator that was started on demand, if it has no work',
    only: 'owner',
    reply: z.object({ retiring: z.boolean() }),
    handle: ({ coordinator }) => ({ retiring: coordinator.retire() }),
  }),
];
