import type { JoinFleet } from '../../coordinator/remote';
import { QueueAddress } from '../redis';
import { QueueDispatcher } from './dispatcher';
import { bundleRoutes, lifecycleRoutes } from './routes';

/** Connects to Redis, and gives what makes a coordinator hand its attempts to the queue. */
export async function connectFleet(queueUrl: string, leaseSeconds: number): Promise<JoinFleet> {
  const address = new QueueAddress(queueUrl);
  // While Redis is down nothing piles up: offers are made again once it is back.
  const redis = await address.connect({ enableOfflineQueue: false }, console.error);
  return (local) => {
    const dispatcher = new QueueDispatcher({ address, redis, leaseMs: leaseSeconds * 1000 }, local);
    return { dispatcher, routes: [...lifecycleRoutes(dispatcher), ...bundleRoutes(dispatcher)] };
  };
}
