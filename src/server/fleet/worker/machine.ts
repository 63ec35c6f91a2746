import { hostname } from 'node:os';
import { join } from 'node:path';
import { version } from '../../../../package.json';
import type { Connection } from '../../../client/connection';
import type { Environment } from '../../../common/environment';
import { messageOf } from '../../../common/errors';
import type { Checkout } from '../../../contract/changes';
import { newId } from '../../../contract/ids';
import { Executor } from '../../../jobs/executor/executor';
import type { SnapshotStore } from '../../../jobs/workspace/store/store';
import type { Grant } from '../protocol';
import { Cache } from './cache';
import { ClaimedAttempt } from './claimed-attempt';
import { FLEET_PATH, retryWhile } from './coordinator-api';
import { Link } from './link';

const CLAIM_MS = 5000;

interface MachineParts {
  connection: Connection;
  /** This remote worker's folder for caches and workspaces. */
  folder: string;
  relayUrl: string;
  /** The tasks' environment. */
  env: Environment;
  log(message: string): void;
}

/** Claims the attempts that are delivered to this remote worker, and runs them. */
export class Machine {
  /** Set during shutdown. From then on, no request is retried for longer than its attempt's lease. */
  isDraining = false;
  private readonly executor: Executor;
  private readonly caches = new Map<string, Cache>();
  private readonly stores = new WeakMap<Checkout, SnapshotStore>();
  private readonly links = new Set<Link>();
  private haltReason?: string;

  constructor(private readonly parts: MachineParts) {
    // A checkout's path is on the coordinator's machine, so the store is looked up in a map that `run` fills.
    this.executor = new Executor(
      parts.folder,
      parts.relayUrl,
      (checkout) => this.stores.get(checkout) as SnapshotStore,
    );
  }

  /** Claims and runs an attempt, unless another remote worker has it. Throws if the claim is refused with an error. */
  async take(attemptId: string): Promise<void> {
    const holder = `${hostname()}:${process.pid} ${newId()}`;
    const options = { body: { holder, version }, timeoutMs: CLAIM_MS };
    const path = `${FLEET_PATH}/${encodeURIComponent(attemptId)}/claim`;
    const { grant } = await retryWhile(
      () => this.parts.connection.json<{ grant?: Grant }>('POST', path, options),
      () => !this.isDraining,
    );
    if (grant) await this.run(grant, holder);
  }

  /** Stops all current and future attempts. Each ends as `worker_lost`, with its changes so far. */
  halt(reason: string): void {
    this.haltReason = reason;
    for (const link of this.links) link.abandon(reason);
  }

  private async run(grant: Grant, holder: string): Promise<void> {
    const { connection, folder, env, log } = this.parts;
    const { spec } = grant;
    const cache = this.caches.get(grant.cache) ?? new Cache(join(folder, 'caches', grant.cache));
    this.caches.set(grant.cache, cache);
    this.stores.set(spec.place.checkout, cache.store);
    const link = new Link(connection, grant, holder, () => this.isDraining);
    this.links.add(link);
    const name = `job ${spec.jobId}, task ${spec.taskId}`;
    log(`${name}: started`);
    const running = cache.use(() => new ClaimedAttempt(grant, link, cache).run(this.executor, env));
    if (this.haltReason) link.abandon(this.haltReason);
    await running.then(
      ({ code }) => log(`${name}: ${code}`),
      (error) => log(`${name}: not delivered: ${messageOf(error)}`),
    );
    this.links.delete(link);
  }
}
