import { Queue } from 'bullmq';
import { newId } from '../../../contract/ids';
import { type QueueConnection, queuePrefix } from '../redis';

const SWEEP_MS = 1000;
// BullMQ neither retries nor keeps jobs: the engine decides on retries, and the ledger keeps the record.
const ONCE = { attempts: 1, removeOnComplete: true, removeOnFail: true };

/** The attempts at one depth that no remote worker has claimed. Redis may lose an offer, or deliver it twice. */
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

  /** Stops offering an attempt, because a remote worker has claimed it. */
  settle(attemptId: string): void {
    this.deliveries.delete(attemptId);
  }

  /** Removes an ended attempt from the queue. If it was already delivered, the claim will be refused. */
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

  // Repeats each offer that left the queue unclaimed: Redis lost it, or a remote worker took it and may have died.
  private async sweep(): Promise<void> {
    const offered = [...this.deliveries];
    if (offered.length === 0) return;
    const waiting = new Set(await this.queue.getRanges(['wait'], 0, -1));
    for (const [attemptId, jobId] of offered) {
      if (!waiting.has(jobId) && this.deliveries.has(attemptId)) this.add(attemptId);
    }
  }
}
