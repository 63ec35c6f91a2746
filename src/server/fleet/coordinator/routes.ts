import { once } from 'node:events';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import type { ReadableStream as WebStream } from 'node:stream/web';
import { version } from '../../../../package.json';
import { UserError } from '../../../common/errors';
import { Refusal } from '../../../contract/codes';
import type { Engine } from '../../../jobs/engine/run/engine';
import { readBundle, saveBundle, writeBundle } from '../../../jobs/workspace/store/bundle';
import type { SnapshotStore } from '../../../jobs/workspace/store/store';
import { type Route, route } from '../../api/routing/route';
import {
  claimSchema,
  fetchSchema,
  heartbeatSchema,
  helloSchema,
  reportSchema,
  stateSchema,
  uploadSchema,
} from '../protocol';
import type { QueueDispatcher } from './dispatcher';
import { shallowCommitsOf } from './portable-state';

const COMMON = { method: 'post', only: 'owner', reply: 'application/json' } as const;
const BUNDLE_TYPE = 'application/x-git-packed-objects';

/** The routes through which remote workers claim, keep and finish attempts. Each is safe to repeat. */
export function lifecycleRoutes(fleet: QueueDispatcher): Route[] {
  return [
    route({
      ...COMMON,
      path: '/fleet',
      summary: 'Learn where the queues are',
      body: helloSchema,
      async handle({ body, http }) {
        refuseOtherVersion(body.version);
        return http.json(await fleet.welcome());
      },
    }),
    route({
      ...COMMON,
      path: '/fleet/{id}/claim',
      summary: 'Take an attempt, if no other worker has',
      body: claimSchema,
      async handle({ id, body, http }) {
        refuseOtherVersion(body.version);
        return http.json({ grant: await fleet.claim(id, body.holder) });
      },
    }),
    route({
      ...COMMON,
      path: '/fleet/{id}/heartbeat',
      summary: 'Renew the lease, and wait for orders',
      body: heartbeatSchema,
      handle: async ({ id, body, http }) => http.json(await fleet.heldBy(id, body.holder).heartbeat(body)),
    }),
    route({
      ...COMMON,
      path: '/fleet/{id}/report',
      summary: 'Send events, answers and the outcome',
      body: reportSchema,
      async handle({ engine, id, body, http }) {
        // A repeated outcome is not refused: the first one may have ended the attempt, and its reply been lost.
        (body.outcome ? fleet.find(id, body.holder) : fleet.heldBy(id, body.holder))?.receive(body);
        if (body.outcome) await untilCommitted(engine, id);
        return http.json({});
      },
    }),
  ];
}

/** The routes that carry commits to and from remote workers. Each is safe to repeat. */
export function bundleRoutes(fleet: QueueDispatcher): Route[] {
  return [
    route({
      ...COMMON,
      path: '/fleet/{id}/state',
      summary: "Get the checkout's branches, index and ignore rules",
      body: stateSchema,
      handle: async ({ id, body, http }) => http.json(await fleet.stateOf(fleet.heldBy(id, body.holder))),
    }),
    route({
      ...COMMON,
      path: '/fleet/{id}/fetch',
      summary: 'Get the bundle of a commit',
      body: fetchSchema,
      reply: BUNDLE_TYPE,
      async handle({ id, body: { holder, ...request }, http }) {
        const attempt = fleet.heldBy(id, holder);
        const store = fleet.storeOf(attempt);
        const shallow = shallowCommitsOf(await fleet.stateOf(attempt));
        const bundle = await withBundleFile(store, async (file) => {
          await writeBundle(store, { ...request, shallow }, file);
          return open(file);
        });
        const stream = Readable.toWeb(bundle.createReadStream()) as ReadableStream;
        return http.body(stream, 200, { 'Content-Type': BUNDLE_TYPE });
      },
    }),
    route({
      ...COMMON,
      path: '/fleet/{id}/upload',
      summary: 'Send the bundle of a commit',
      query: uploadSchema,
      async handle({ id, query: { holder, commit }, http }) {
        const attempt = fleet.heldBy(id, holder);
        const store = fleet.storeOf(attempt);
        await withBundleFile(store, async (file) => {
          await saveBundle(Readable.fromWeb(http.req.raw.body as WebStream), file);
          await store.writing(async () => {
            await readBundle(store.objects, file, 'loose');
            await store.keep(await store.editsOf({ from: attempt.spec.place.base, to: store.noteNew(commit) }));
          });
        });
        return http.json({});
      },
    }),
  ];
}

function refuseOtherVersion(theirs: string): void {
  if (theirs !== version)
    throw new Refusal('conflict', `the coordinator is version ${version}, and workers must be too`);
}

// Delays the reply until the outcome is in the ledger, so that the remote worker resends it if we are killed first.
async function untilCommitted({ services, changes }: Engine, attemptId: string): Promise<void> {
  for (;;) {
    const jobId = services.ledger.fleet.jobOfOpenAttempt(attemptId);
    if (!jobId) return;
    await once(changes, jobId);
  }
}

// A git error or an oversized bundle would recur on every retry, so it becomes a refusal, which is not retried.
function withBundleFile<Result>(store: SnapshotStore, work: (file: string) => Promise<Result>): Promise<Result> {
  return store.objects
    .withScratch((scratch) => work(join(scratch, 'bundle')))
    .catch((error) => {
      throw error instanceof UserError ? new Refusal('invalid_request', error.message) : error;
    });
}
