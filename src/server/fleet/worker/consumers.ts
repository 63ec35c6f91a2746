import { Worker } from 'bullmq';
import { QUEUE_NAMES, type QueueConnection, queuePrefix } from '../redis';

// The coordinator's lease decides who has an attempt, so a lost BullMQ lock only drops the delivery from Redis.
const DELIVERY = { maxStalledCount: 0, drainDelay: 1, runRetryDelay: 500 };

interface Depth {
  consumer: Worker;
  running: number;
  isClosed: boolean;
}

/** Takes deliveries from the queue of each depth, up to `concurrency` at once for each. */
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
      // Safe to ignore: the connection logs outages, and the coordinator repeats lost offers.
      consumer.on('error', () => undefined);
      const depth: Depth = { consumer, running: 0, isClosed: false };
      return depth;
    });
  }

  /** Resolves once every consumer is connected. BullMQ recovers from an outage only after that. */
  async ready(): Promise<void> {
    await Promise.all(this.depths.map(({ consumer }) => consumer.waitUntilReady()));
  }

  /** Resolves when no attempt runs. Until then deeper queues stay open, as a running parent may need its children. */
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
      // Not awaited, because `close` hangs while Redis is down.
      if (!depth.isClosed) depth.consumer.close().catch(() => undefined);
      depth.isClosed = true;
      if (depth.running > 0) return;
    }
    this.onDrained?.();
  }
}
