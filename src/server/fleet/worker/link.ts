import { createReadStream } from 'node:fs';
import type { Connection } from '../../../client/connection';
import { UserError } from '../../../common/errors';
import type { Commit } from '../../../contract/changes';
import type { BundleRequest } from '../../../jobs/workspace/store/bundle';
import { saveBundle } from '../../../jobs/workspace/store/bundle';
import type { CheckoutState } from '../../../jobs/workspace/store/read-checkout';
import { TRANSFER_MS } from '../../coordinator/remote';
import type { Grant, HeartbeatReply, Order, Report } from '../protocol';
import { FLEET_PATH, retryWhile } from './coordinator-api';

// A request is given up after failing across this many lease renewals, which is about as long as a lease.
const MAX_HEARTBEATS_FAILING = 5;

/** One attempt's requests to the coordinator, including the heartbeats that renew its lease. */
export class Link {
  private readonly stopping = new AbortController();
  private expiry?: NodeJS.Timeout;
  private hasExpired = false;
  private renewals = 0;
  private isOpen = true;

  constructor(
    private readonly connection: Connection,
    private readonly grant: Grant,
    private readonly holder: string,
    private readonly isDraining: () => boolean,
  ) {
    this.renewFrom(performance.now());
  }

  /** Aborts when the work must stop. The reason is a string, unless the coordinator asked for the stop. */
  get stop(): AbortSignal {
    return this.stopping.signal;
  }

  /** Stops the work for a reason on the remote worker's side, such as an expired lease. */
  abandon(reason: string): void {
    this.stopping.abort(reason);
  }

  /** Sends heartbeats until the link is closed, and passes on each order once. */
  async listen(onOrder: (order: Order) => void): Promise<void> {
    const taken: string[] = [];
    const beat = async (tries: number): Promise<HeartbeatReply> => {
      const sentAt = performance.now();
      // A retry asks for an immediate reply, so that the lease is renewed before it expires.
      const reply = await this.post<HeartbeatReply>('heartbeat', {
        taken,
        isStopping: this.stop.aborted,
        mayWait: tries === 1,
      });
      this.renewFrom(sentAt);
      return reply;
    };
    try {
      while (this.isOpen) {
        const { orders, stop, isOver } = await retryWhile(beat, () => this.isOpen);
        if (isOver) break;
        if (stop) this.stopping.abort();
        taken.push(...orders.map(({ id }) => id));
        orders.forEach(onOrder);
      }
    } catch {
      // A refused heartbeat also means that the attempt is no longer ours.
    }
    this.abandon('the coordinator has ended the attempt or given it up');
  }

  async report(report: Omit<Report, 'holder'>): Promise<void> {
    await this.deliver(() => this.post('report', report));
  }

  state(): Promise<CheckoutState> {
    const options = { body: { holder: this.holder }, signal: this.stop, timeoutMs: TRANSFER_MS };
    return this.deliver(() => this.connection.json('POST', this.pathOf('state'), options));
  }

  async download(request: BundleRequest, file: string): Promise<void> {
    const options = { body: { holder: this.holder, ...request }, signal: this.stop, timeoutMs: TRANSFER_MS };
    // A broken transfer is retried. A local error, such as a full disk, is returned instead so that it is not.
    const fault = await this.deliver(() =>
      this.connection.stream('POST', this.pathOf('fetch'), options, (response) =>
        saveBundle(response, file).catch((error) => (isLocalError(error) ? error : Promise.reject(error))),
      ),
    );
    if (fault) throw fault;
  }

  async upload(commit: Commit, file: string): Promise<void> {
    const options = {
      query: { holder: this.holder, commit },
      headers: { 'Content-Type': 'application/octet-stream' },
      body: () => createReadStream(file),
      timeoutMs: TRANSFER_MS,
    };
    await this.deliver(() => this.connection.json('POST', this.pathOf('upload'), options));
  }

  close(): void {
    this.isOpen = false;
    clearTimeout(this.expiry);
  }

  // Retries through an outage. A restarted coordinator accepts late results, so only draining ends that wait.
  private deliver<Reply>(request: () => Promise<Reply>): Promise<Reply> {
    const failedAt = new Set<number>();
    const shouldRetry = (): boolean => {
      // If a request keeps failing while heartbeats succeed, there is no outage, and retrying would block the job.
      failedAt.add(this.renewals);
      return this.isOpen && failedAt.size <= MAX_HEARTBEATS_FAILING && !(this.hasExpired && this.isDraining());
    };
    return retryWhile(request, shouldRetry);
  }

  private post<Reply>(action: string, fields: object): Promise<Reply> {
    const options = { body: { holder: this.holder, ...fields }, timeoutMs: this.grant.leaseMs / 2 };
    return this.connection.json('POST', this.pathOf(action), options);
  }

  private pathOf(action: string): string {
    return `${FLEET_PATH}/${this.grant.spec.id}/${action}`;
  }

  // The lease counts from when the heartbeat was sent, so that it never expires later here than at the coordinator.
  private renewFrom(sentAt: number): void {
    const { leaseMs } = this.grant;
    const expire = (): void => {
      this.hasExpired = true;
      this.abandon(`its worker could not reach the coordinator for ${leaseMs / 1000} s`);
    };
    clearTimeout(this.expiry);
    this.hasExpired = false;
    this.renewals += 1;
    if (this.isOpen) this.expiry = setTimeout(expire, Math.max(0, sentAt + leaseMs - performance.now()));
  }
}

function isLocalError(error: NodeJS.ErrnoException): boolean {
  return error instanceof UserError || error.syscall === 'write' || error.syscall === 'open';
}
