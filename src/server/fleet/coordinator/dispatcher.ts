import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { readTextFile } from '../../../common/files/json-file';
import { writeTextFile } from '../../../common/files/write-file';
import { Refusal } from '../../../contract/codes';
import type { AttemptContext, AttemptSpec, Dispatcher, RunningAttempt } from '../../../contract/dispatcher';
import { newId } from '../../../contract/ids';
import type { CheckoutState } from '../../../jobs/workspace/store/read-checkout';
import { UNNAMED_STATE } from '../../../jobs/workspace/store/saved-states';
import type { SnapshotStore } from '../../../jobs/workspace/store/store';
import type { LocalParts } from '../../coordinator/remote';
import type { Grant, HelloReply } from '../protocol';
import { QUEUE_NAMES, type QueueAddress, type QueueConnection, queuePrefix } from '../redis';
import { Offers } from './offers';
import { portableState, shallowCommitsOf } from './portable-state';
import { RemoteAttempt } from './remote-attempt';

interface QueueParts {
  address: QueueAddress;
  redis: QueueConnection;
  leaseMs: number;
}

const SHA1_LENGTH = 40;
const NO_SHA256 = 'remote workers cannot take a SHA-256 repository';
const SIGN_SECONDS = 60;

/** Sends attempts to remote workers. Attempts that work in place need the person's folder, so they run locally. */
export class QueueDispatcher implements Dispatcher {
  private readonly fleetId: string;
  private readonly attempts = new Map<string, RemoteAttempt>();
  private readonly offers: Offers[];
  private lastFault?: string;

  constructor(
    private readonly queue: QueueParts,
    private readonly local: LocalParts,
  ) {
    this.fleetId = storedFleetId(local.folder);
    this.offers = QUEUE_NAMES.map(
      (name) => new Offers(queue.redis, this.fleetId, name, (error) => this.logOnce(error)),
    );
  }

  /** Tells a new remote worker which queues to use, and sets a key by which it can check that it has the same Redis. */
  async welcome(): Promise<HelloReply> {
    const { fleetId } = this;
    const sign = `${queuePrefix(fleetId)}:sign-${newId()}`;
    const isSet = await this.queue.redis.set(sign, '', 'EX', SIGN_SECONDS).catch(() => false);
    return { fleetId, sign: isSet ? sign : undefined };
  }

  dispatch(spec: AttemptSpec, context: AttemptContext): RunningAttempt {
    const { id, place, depth } = spec;
    if (place.type === 'in-place') {
      const env = this.queue.address.withoutCredentials(context.env);
      return this.local.executor.dispatch(spec, { ...context, env });
    }
    const attempt = new RemoteAttempt({ ...spec, place }, context, this.local.ledger, this.queue.leaseMs);
    this.attempts.set(id, attempt);
    void attempt.outcome.then(() => {
      this.attempts.delete(id);
      this.offers[depth]?.withdraw(id);
    });
    if (place.base.length !== SHA1_LENGTH) attempt.end({ code: 'invalid_request', message: NO_SHA256, output: '' });
    else if (!attempt.holder) this.offers[depth]?.add(id);
    return attempt;
  }

  /** Gives an attempt to `holder`. Returns `undefined` if the attempt has ended or another remote worker has it. */
  async claim(attemptId: string, holder: string): Promise<Grant | undefined> {
    const attempt = this.attempts.get(attemptId);
    if (!attempt?.claim(holder)) return undefined;
    const { spec } = attempt;
    this.offers[spec.depth]?.settle(attemptId);
    const state = await this.stateOf(attempt);
    const { origin } = await this.storeOf(attempt).read(spec.place.base);
    // A shallow clone with a different boundary needs its own cache: the cached commits would lack some ancestors.
    const identity = [this.fleetId, spec.place.checkout.top, shallowCommitsOf(state)];
    const cache = createHash('sha256').update(JSON.stringify(identity)).digest('hex').slice(0, 16);
    return { spec, leaseMs: this.queue.leaseMs, cache, state: origin.state ?? UNNAMED_STATE };
  }

  /** The running attempt, if `holder` has claimed it. */
  find(attemptId: string, holder: string): RemoteAttempt | undefined {
    const attempt = this.attempts.get(attemptId);
    return attempt?.holder === holder ? attempt : undefined;
  }

  /** Like `find`, but throws a refusal, which tells the remote worker to stop. */
  heldBy(attemptId: string, holder: string): RemoteAttempt {
    const attempt = this.find(attemptId, holder);
    if (!attempt) throw new Refusal('conflict', "the attempt has ended, or is another worker's");
    return attempt;
  }

  storeOf({ spec }: RemoteAttempt): SnapshotStore {
    return this.local.storeOf(spec.place.checkout);
  }

  /** The checkout's git state, as far as it may go to another machine. */
  async stateOf(attempt: RemoteAttempt): Promise<CheckoutState> {
    return portableState(await this.storeOf(attempt).stateOf(attempt.spec.place.base, process.env));
  }

  // Logs errors such as a full or read-only Redis; the connection logs outages itself. `Offers` retries the offer.
  private logOnce(error: unknown): void {
    const fault = this.queue.address.describe(error);
    if (this.queue.redis.status !== 'ready' || fault === this.lastFault) return;
    this.lastFault = fault;
    console.error(`the queue refused an attempt: ${fault}`);
  }
}

function storedFleetId(folder: string): string {
  const file = join(folder, 'fleet-id');
  const stored = readTextFile(file)?.trim();
  if (stored) return stored;
  const id = newId();
  writeTextFile(file, `${id}\n`, { isPrivate: true });
  return id;
}
