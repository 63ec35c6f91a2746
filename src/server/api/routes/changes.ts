import { createReadStream, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import * as z from 'zod';
import { PRIVATE_FOLDER } from '../../../common/files/private';
import { newId } from '../../../contract/ids';
import { appliedSchema, changesSchema, jobStatusSchema } from '../../../contract/job-schemas';
import { environmentSchema } from '../../../contract/submission';
import { applyJob, discardJob, undoJob } from '../../../jobs/engine/changes/apply';
import { changeOf, changesOf } from '../../../jobs/engine/changes/changes';
import { unappliedBefore } from '../../../jobs/engine/changes/unapplied';
import { runFolder } from '../../../jobs/ledger/logs';
import { route } from '../routing/route';
import { attemptQuery } from './reports';
import { statusOf } from './views';

const callerFields = {
  env: environmentSchema.optional(),
  cwd: z.string().optional().describe("the caller's folder, whose checkout is written to if the job's own has gone"),
  here: z.boolean().optional().describe('write to the checkout of `cwd` in any case'),
};

export const CHANGE_ROUTES = [
  route({
    method: 'get',
    path: '/jobs/{id}/changes',
    summary: 'The unapplied changes that a job builds on, its own, and those that are kept apart from it',
    reply: changesSchema,
    async handle({ engine: { services }, job }) {
      const changes = [];
      const jobs = [...unappliedBefore(job(), services.ledger), job()];
      for (const { change, store, ...owner } of jobs.flatMap((each) => changesOf(each, services))) {
        changes.push({ ...owner, files: await store.changedFiles(change) });
      }
      return { changes };
    },
  }),
  route({
    method: 'get',
    path: '/jobs/{id}/diff',
    summary: "A job's patch, or one attempt's",
    query: attemptQuery,
    reply: 'text/x-diff',
    async handle({ engine: { services }, coordinator, job, query, http }) {
      const { change, store } = changeOf(job(), query, services);
      http.header('Content-Type', 'text/x-diff');
      if (!change) return http.body('');
      const folder = runFolder(coordinator.folder, job().runId);
      const file = join(folder, `${newId()}.patch`);
      mkdirSync(folder, { recursive: true, mode: PRIVATE_FOLDER });
      await store.writePatch(change, file);
      const patch = createReadStream(file).once('open', () => rmSync(file));
      return http.body(Readable.toWeb(patch) as ReadableStream);
    },
  }),
  route({
    method: 'post',
    path: '/jobs/{id}/apply',
    summary: "Bring a job's change, or one task's, into the person's tree: wholly or not at all",
    only: 'owner',
    body: attemptQuery.safeExtend(callerFields).strict(),
    reply: appliedSchema,
    async handle({ engine, coordinator, job, body: { env = coordinator.defaults.env, cwd, here, ...which } }) {
      return { job_id: job().id, ...(await applyJob(job(), which, { env, cwd, here }, engine.services)) };
    },
  }),
  route({
    method: 'post',
    path: '/jobs/{id}/undo',
    summary: "Take a job's latest apply back: wholly or not at all",
    only: 'owner',
    body: z.strictObject(callerFields),
    reply: appliedSchema,
    async handle({ engine, coordinator, job, body }) {
      return {
        job_id: job().id,
        ...(await undoJob(job(), { env: coordinator.defaults.env, ...body }, engine.services)),
      };
    },
  }),
  route({
    method: 'post',
    path: '/jobs/{id}/discard',
    summary: "Mark a job's changes as not wanted",
    only: 'owner',
    reply: jobStatusSchema,
    handle({ engine, job }) {
      discardJob(job(), engine.services);
      return statusOf(engine, job());
    },
  }),
];
