import { Worker } from 'bullmq';
import { QUEUE_NAMES, type QueueConnection, queuePrefix } from '../redis';

// The ledger's lease says who has an attempt. A lock that Redis loses stops nothing: it only lets BullMQ tidy up.
const DELIVERY = { maxStalledCount: 0, drainDelay: 1, runRetryDelay: 500 };

interface Depth {
  consumer: Worker;
  running: number;
  isClosed: boolean;
}

/** Takes deliveries from each depth's queue, as many at once as `concurrency` at each. */
export class Consumers {
  private readonly depths: Depth[];
  private onDrained?: () => void;

  constructor(
    connection: QueueConnection,
    fleetId: string,
    concurrency: number,
    take: (attemptId: string) => Promise<void>,
  ) {
    const options = { ...DELIVERY, connection, concurrency, prefix: queuePrefix(fleetId) };
    this.depths = QUEUE_NAMES.map((name) => {
      const consumer = new Worker(name, (delivery) => this.receive(depth, () => take(delivery.name)), options);
      // The connection tells of an outage, and the coordinator offers again whatever it loses.
      consumer.on('error', () => undefined);
      const depth: Depth = { consumer, running: 0, isClosed: false };
      return depth;
    });
  }

  /** Settles once every consumer has its connections. BullMQ recovers from an outage only after that. */
  async ready(): Promise<void> {
    await Promise.all(this.depths.map(({ consumer }) => consumer.waitUntilReady()));
  }

  /** Settles when nothing runs. Until then, it takes only work that a running attempt may be waiting for. */
  drain(): Promise<void> {
    return new Promise((resolve) => {
      this.onDrained = resolve;
      this.closeUnneeded();
    });
  }

  private async receive(depth: Depth, take: () => Promise<void>): Promise<void> {
    if (depth.isClosed) return;
    depth.running += 1;
    await take();
    depth.running -= 1;
    if (this.onDrained) this.closeUnneeded();
  }

  private closeUnneeded(): void {
    for (const depth of this.depths) {
      // Not awaited, since it never ends while Redis is down.
      if (!depth.isClosed) depth.consumer.close().catch(() => undefined);
      depth.isClosed = true;
      if (depth.running > 0) return;
    }
    this.onDrained?.();
  }
}
