import { Queue } from 'bullmq';
import { newId } from '../../../contract/ids';
import { type QueueConnection, queuePrefix } from '../redis';

const SWEEP_MS = 1000;
// Only our own table retries, and the ledger is the record.
const ONCE = { attempts: 1, removeOnComplete: true, removeOnFail: true };

/** The attempts of one depth that no worker has claimed. Redis may lose them, or deliver one twice. */
export class Offers {
  private readonly queue: Queue;
  /** The id of the latest BullMQ job, by attempt. */
  private readonly deliveries = new Map<string, string>();

  constructor(
    connection: QueueConnection,
    fleetId: string,
    name: string,
    private readonly onFault: (error: unknown) => void,
  ) {
    this.queue = new Queue(name, { connection, prefix: queuePrefix(fleetId) });
    this.queue.on('error', onFault);
    this.sweepSoon();
  }

  add(attemptId: string): void {
    const jobId = `delivery-${newId()}`;
    this.deliveries.set(attemptId, jobId);
    this.queue.add(attemptId, {}, { ...ONCE, jobId }).catch(this.onFault);
  }

  /** The attempt has a worker. */
  settle(attemptId: string): void {
    this.deliveries.delete(attemptId);
  }

  /** The attempt needs no worker any more. A delivery that is under way loses its claim. */
  withdraw(attemptId: string): void {
    const jobId = this.deliveries.get(attemptId);
    this.settle(attemptId);
    if (jobId) this.queue.remove(jobId).catch(this.onFault);
  }

  private sweepSoon(): void {
    const sweep = (): unknown =>
      this.sweep()
        .catch(this.onFault)
        .finally(() => this.sweepSoon());
    setTimeout(sweep, SWEEP_MS);
  }

  // An offer that isn't waiting was lost by Redis, or taken by a worker that may never get to claim it.
  private async sweep(): Promise<void> {
    const offered = [...this.deliveries];
    if (offered.length === 0) return;
    const waiting = new Set(await this.queue.getRanges(['wait'], 0, -1));
    for (const [attemptId, jobId] of offered) {
      if (!waiting.has(jobId) && this.deliveries.has(attemptId)) this.add(attemptId);
    }
  }
}
