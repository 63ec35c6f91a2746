import { once } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import { streamSSE } from 'hono/streaming';
import * as z from 'zod';
import { Refusal } from '../../../contract/codes';
import {
  jobListSchema,
  jobResultsSchema,
  jobStatusSchema,
  jobTreeSchema,
  logsSchema,
} from '../../../contract/job-schemas';
import type { Engine } from '../../../jobs/engine/run/engine';
import { readLog } from '../../../jobs/ledger/logs';
import { comesAfter } from '../routing/access';
import { route } from '../routing/route';
import { resultsOf, statusOf, summaryOf, treeOf } from './views';

const MAX_WAIT_SECONDS = 60;
// Usage grows without changing a job's revision, so the event stream also sends the status at this interval.
const EVENT_EVERY_SECONDS = 2;

/** The query that selects a task and, optionally, one of its attempts. */
export const attemptQuery = z
  .object({ task: z.string().optional(), attempt: z.coerce.number().int().optional() })
  .refine(({ task, attempt }) => attempt === undefined || task !== undefined, {
    path: ['attempt'],
    error: 'it needs task, as each task counts its own attempts',
  });

export const REPORT_ROUTES = [
  route({
    method: 'get',
    path: '/jobs',
    summary: "List root jobs, or a worker's own, newest first",
    query: z.object({
      limit: z.coerce.number().int().min(1).max(200).default(50),
      cursor: z.string().optional(),
      folder: z.string().optional(),
    }),
    reply: jobListSchema,
    handle({ engine, caller, query: { limit, cursor, folder } }) {
      const madeBy = caller.attempt?.record.id;
      const jobs = engine.services.ledger.listJobs({ madeBy, folder, before: cursor, limit: limit + 1 });
      const page = jobs.slice(0, limit).map((job) => summaryOf(engine, job));
      return { jobs: page, next_cursor: (jobs.length > limit && page.at(-1)?.job_id) || null };
    },
  }),
  route({
    method: 'get',
    path: '/jobs/{id}/status',
    summary: 'Where a job stands. With wait, answer at its end or, with revision too, at its next change',
    query: z.object({
      wait: z.coerce.number().min(0).max(MAX_WAIT_SECONDS).default(0),
      revision: z.coerce.number().optional(),
    }),
    reply: jobStatusSchema,
    async handle({ engine, job, query, http }) {
      if (query.wait > 0) await waitFor(engine, job().id, query.revision, query.wait, http.req.raw.signal);
      return statusOf(engine, job());
    },
  }),
  route({
    method: 'get',
    path: '/jobs/{id}/results',
    summary: "A job's results so far",
    reply: jobResultsSchema,
    handle: ({ engine, job }) => resultsOf(engine, job()),
  }),
  route({
    method: 'get',
    path: '/jobs/{id}/tree',
    summary: 'A job with its tasks, attempts and children',
    reply: jobTreeSchema,
    handle: ({ engine, job }) => treeOf(engine, job()),
  }),
  route({
    method: 'get',
    path: '/jobs/{id}/events',
    summary: 'The status as server-sent events: "status" as it changes, then "end"',
    reply: 'text/event-stream',
    handle({ engine, job, http }) {
      const { id } = job();
      return streamSSE(http, async (stream) => {
        while (!stream.aborted) {
          const status = statusOf(engine, job());
          await stream.writeSSE({ event: status.code ? 'end' : 'status', data: JSON.stringify(status) });
          if (status.code) return;
          await waitFor(engine, id, status.revision, EVENT_EVERY_SECONDS, http.req.raw.signal);
        }
      });
    },
  }),
  route({
    method: 'get',
    path: '/jobs/{id}/logs',
    summary: "The logs of a job's attempts",
    query: attemptQuery,
    reply: logsSchema,
    handle({ engine, coordinator, caller, id, job, query: { task, attempt } }) {
      const { ledger } = engine.services;
      const named = engine.jobs.get(id)?.record;
      const { runId } = named && comesAfter(caller, named.id, task) ? named : job();
      if (task !== undefined && !ledger.tasksOf(id).some(({ spec }) => spec.id === task)) {
        throw new Refusal('not_found', `task: job ${id} has no such task`);
      }
      const logs = ledger
        .attemptsOf(id)
        .filter(({ taskId, number }) => taskId === (task ?? taskId) && number === (attempt ?? number))
        .map((each) => ({
          task_id: each.taskId,
          attempt: each.number,
          code: each.ending?.code ?? null,
          text: readLog(coordinator.folder, runId, each.id),
        }));
      if (attempt !== undefined && logs.length === 0)
        throw new Refusal('not_found', 'attempt: the task has no such attempt');
      return { logs };
    },
  }),
];

/** Waits up to `seconds` for a job to end or, if `revision` is given, for the job to have a different revision. */
async function waitFor(
  engine: Engine,
  id: string,
  revision: number | undefined,
  seconds: number,
  disconnected: AbortSignal,
): Promise<void> {
  const live = engine.jobs.get(id);
  if (!live || live.revision !== (revision ?? live.revision)) return;
  const over = new AbortController();
  const { signal } = over;
  const awaited = once(engine.changes, revision === undefined ? `ended ${id}` : id, { signal });
  await Promise.race([awaited, delay(seconds * 1000, undefined, { signal }), once(disconnected, 'abort', { signal })]);
  over.abort();
}
