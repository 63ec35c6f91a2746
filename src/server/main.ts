// What `orchestrator serve` and `orchestrator worker` run.
import { UserError } from '../common/errors';
import { checkListening } from './coordinator/listen';
import { findCoordinator, retireCoordinator } from './coordinator/on-demand';
import { type CoordinatorOptions, startCoordinator } from './coordinator/start';

type ServeOptions = Omit<CoordinatorOptions, 'isOnDemand' | 'joinFleet'> & { queue?: string; leaseSeconds: number };

/** Makes this process the coordinator, replacing an idle one that was started on demand. Returns its URL. */
export async function serve({ queue, leaseSeconds, ...options }: ServeOptions): Promise<string> {
  checkListening(options);
  // BullMQ is slow to load, so it is loaded only with `--queue`.
  const joinFleet = queue ? await (await import('./fleet/coordinator')).connectFleet(queue, leaseSeconds) : undefined;
  const running = await findCoordinator(options.env);
  const isFree = !running || (await retireCoordinator(running));
  const url = isFree && (await startCoordinator({ ...options, isOnDemand: false, joinFleet }));
  if (url) return url;
  const where = running ? ` at ${running.url} (process ${running.pid})` : '';
  throw new UserError(`a coordinator is at work${where}. Use that one, or give this one its own ORCHESTRATOR_HOME.`);
}

/** Runs this process as a remote worker until it is told to stop. */
export async function work(options: Parameters<typeof import('./fleet/worker').runWorker>[0]): Promise<void> {
  await (await import('./fleet/worker')).runWorker(options);
}
