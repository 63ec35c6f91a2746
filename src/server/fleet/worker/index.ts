import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { version } from '../../../../package.json';
import { Connection } from '../../../client/connection';
import type { Environment } from '../../../common/environment';
import { codeOf, UserError } from '../../../common/errors';
import { PRIVATE_FOLDER } from '../../../common/files/private';
import { takeLock } from '../../../common/sqlite/lock';
import { stateFolder } from '../../../config/folders';
import { removeFolder } from '../../../jobs/workspace/disk/remove';
import type { HelloReply } from '../protocol';
import { QueueAddress } from '../redis';
import { Consumers } from './consumers';
import { checkApiUrl, FLEET_PATH } from './coordinator-api';
import { Machine } from './machine';
import { startRelay } from './relay';

const HELLO_MS = 10_000;

export interface WorkerOptions {
  queueUrl: string;
  apiUrl: string;
  /** Finds the API key. Called only after the URL has been checked. */
  key(): string;
  concurrency: number;
  env: Environment;
  log(message: string): void;
}

/** Runs a coordinator's attempts until a signal arrives and they have ended. Throws if the coordinator refuses us. */
export async function runWorker({ queueUrl, apiUrl, concurrency, env, log, ...options }: WorkerOptions): Promise<void> {
  if (process.platform === 'win32') throw new UserError('jobs need Linux, macOS or WSL');
  const queue = new QueueAddress(queueUrl);
  checkApiUrl(apiUrl);
  const key = options.key();
  const connection = new Connection({ apiUrl, apiKey: key, maxRetries: 0 });
  const { fleetId, sign } = await greet(connection, apiUrl);
  const redis = await queue.connect({ maxRetriesPerRequest: null }, log);
  if (sign && !(await redis.del(sign)))
    throw new UserError(`the coordinator at ${apiUrl} uses another Redis or database than ${queue.shown}`);
  const machine = new Machine({
    connection,
    folder: await takeFolder(env),
    relayUrl: await startRelay(apiUrl),
    // Set so that the executor knows the key, and removes every variable that holds it from the tasks' environment.
    env: { ...queue.withoutCredentials(env), ORCHESTRATOR_API_KEY: key },
    log,
  });

  await new Promise<void>((resolve, reject) => {
    const drain = (then: () => void): void => {
      if (machine.isDraining) return;
      machine.isDraining = true;
      log('draining: it exits when its attempts have ended. Another signal stops them');
      void consumers.drain().then(then);
    };
    const take = (attemptId: string): Promise<void> =>
      machine.take(attemptId).catch((error) => drain(() => reject(error)));
    const consumers = new Consumers(redis, fleetId, concurrency, take);
    const onSignal = (): void => (machine.isDraining ? machine.halt('its worker was stopped') : drain(resolve));
    // Removes the listener of `atomically`, which re-sends the signal and would make one signal count as two.
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.removeAllListeners(signal).on(signal, onSignal);
    const message = `ready for ${apiUrl} through ${queue.shown}, ${concurrency} at once at each depth`;
    consumers.ready().then(
      () => log(message),
      (error) => reject(queue.fault(error)),
    );
  });
}

async function greet(connection: Connection, apiUrl: string): Promise<HelloReply> {
  try {
    return await connection.json('POST', FLEET_PATH, { body: { version }, timeoutMs: HELLO_MS });
  } catch (error) {
    throw codeOf(error) === 'not_found' ? new UserError(`the coordinator at ${apiUrl} runs without --queue`) : error;
  }
}

// Locks the first free numbered folder. Remote workers may share a state folder, and reuse earlier ones' caches.
async function takeFolder(env: Environment): Promise<string> {
  for (let number = 1; ; number++) {
    const folder = join(stateFolder(env), 'workers', String(number));
    mkdirSync(folder, { recursive: true, mode: PRIVATE_FOLDER });
    if (!takeLock(join(folder, 'lock'), 0)) continue;
    // Removes the workspaces of a killed remote worker. Its watchdog has ended their processes.
    await removeFolder(join(folder, 'workspaces'));
    return folder;
  }
}
