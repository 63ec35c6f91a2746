import { mkdirSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { getRequestListener } from '@hono/node-server';
import { version } from '../../../package.json';
import type { Environment } from '../../common/environment';
import { messageOf, UserError } from '../../common/errors';
import { PRIVATE_FOLDER } from '../../common/files/private';
import { writeTextFile } from '../../common/files/write-file';
import { requireLocalDisk } from '../../common/sqlite/local-disk';
import { takeLock } from '../../common/sqlite/lock';
import { stateFolder } from '../../config/folders';
import { loadSettings } from '../../config/layers';
import { findProject } from '../../config/project';
import { newKey } from '../../contract/ids';
import { prune } from '../../jobs/engine/changes/prune';
import { systemClock } from '../../jobs/engine/live/clock';
import { recover } from '../../jobs/engine/recovery/recovery';
import { Engine } from '../../jobs/engine/run/engine';
import { Executor } from '../../jobs/executor/executor';
import { Ledger, ledgerFile } from '../../jobs/ledger/ledger';
import { appendLog } from '../../jobs/ledger/logs';
import { snapshotStores } from '../../jobs/workspace/stores';
import { createApp } from '../api/app';
import type { Coordinator } from '../api/routing/route';
import { Viewers } from '../api/routing/viewers';
import { type Address, addressFile, proofOf } from './address';
import { endOnFault, watchLifetime } from './lifetime';
import { type Listening, listenForAll } from './listen';
import { chosenKey, storedKey } from './owner-key';
import { type JoinFleet, refuseToAbandonRemoteWork, restartSafeTokens, TRANSFER_MS } from './remote';

const KEEP_DAYS = 30;
// How long to wait for the lock. `serve` waits long enough for a retiring coordinator to exit.
const LOCK_WAIT_MS = { onDemand: 100, foreground: 3000 };

export interface CoordinatorOptions extends Listening {
  cwd: string;
  env: Environment;
  /** Whether a command started the coordinator automatically. If so, it exits when idle. */
  isOnDemand: boolean;
  /** Set when attempts go to other machines. */
  joinFleet?: JoinFleet;
}

/** Makes this process the state folder's coordinator. Returns its URL, or `undefined` if there already is one. */
export async function startCoordinator(options: CoordinatorOptions): Promise<string | undefined> {
  const { cwd, env, isOnDemand, joinFleet } = options;
  if (process.platform === 'win32') throw new UserError('jobs need Linux, macOS or WSL');
  const folder = stateFolder(env);
  const chosen = chosenKey(env, loadSettings(findProject(cwd, env), env).settings);
  mkdirSync(folder, { recursive: true, mode: PRIVATE_FOLDER });
  // Checked before taking the lock: on a network disk, a coordinator on another machine may hold it.
  requireLocalDisk(folder);
  if (!takeLock(join(folder, 'coordinator.lock'), LOCK_WAIT_MS[isOnDemand ? 'onDemand' : 'foreground']))
    return undefined;
  const ownerKey = chosen ?? storedKey(env);
  const ledger = new Ledger(ledgerFile(env));
  if (isOnDemand) refuseToAbandonRemoteWork(ledger);
  // A remote worker's upload may take longer than Node's default request timeout.
  const server = createServer(joinFleet ? { requestTimeout: TRANSFER_MS } : {});
  const urls = await listenForAll(server, options);
  const address: Address = { url: urls.local, pid: process.pid, key: newKey(), version };

  const storeOf = snapshotStores(folder);
  const executor = new Executor(folder, address.url, storeOf);
  const fleet = joinFleet?.({ ledger, storeOf, folder, executor });
  const engine = new Engine({
    stateFolder: folder,
    ledger,
    storeOf,
    spares: executor.spares,
    dispatcher: fleet?.dispatcher ?? executor,
    remote: fleet && restartSafeTokens(ownerKey),
    clock: systemClock,
    random: Math.random,
    appendLog: (runId, attemptId, text) => appendLog(folder, runId, attemptId, text),
    onFatal: endOnFault,
  });
  const recovered = recover(engine, env, (attempt, job) => executor.salvage(attempt, job.terms.checkout));
  const coordinator: Coordinator = {
    engine,
    folder,
    defaults: { cwd, env },
    ownerKeys: [ownerKey, address.key],
    viewers: new Viewers(),
    prove: (challenge) => proofOf(address.key, challenge),
    retire: watchLifetime({ engine, server, file: addressFile(env), isOnDemand, ready: recovered }),
  };
  const app = createApp(coordinator, fleet?.routes);
  server.on(
    'request',
    getRequestListener((request) => recovered.then(() => app.fetch(request))),
  );
  await recovered;
  writeTextFile(addressFile(env), JSON.stringify(address), { isPrivate: true });
  prune(engine.services, KEEP_DAYS, false).catch((error) =>
    console.error(`old runs could not be pruned: ${messageOf(error)}`),
  );
  return urls.shown;
}
