import type { JoinFleet } from '../../coordinator/remote';
import { QueueAddress } from '../redis';
import { QueueDispatcher } from './dispatcher';
import { bundleRoutes, lifecycleRoutes } from './routes';

/** Connects to Redis, and returns the function with which a coordinator sends its attempts to the queue. */
export async function connectFleet(queueUrl: string, leaseSeconds: number): Promise<JoinFleet> {
  const address = new QueueAddress(queueUrl);
  // Commands are not buffered while Redis is down, because `Offers` repeats lost offers once it is back.
  const redis = await address.connect({ enableOfflineQueue: false }, console.error);
  return (local) => {
    const dispatcher = new QueueDispatcher({ address, redis, leaseMs: leaseSeconds * 1000 }, local);
    return { dispatcher, routes: [...lifecycleRoutes(dispatcher), ...bundleRoutes(dispatcher)] };
  };
}
