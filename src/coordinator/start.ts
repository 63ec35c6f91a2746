import { once } from 'node:events';
import { mkdirSync } from 'node:fs';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { getRequestListener } from '@hono/node-server';
import { version } from '../../package.json';
import { createApp } from '../api/app';
import { Viewers } from '../api/viewers';
import { type Environment, PRIVATE_FOLDER, stateFolder } from '../config/folders';
import { writeTextFile } from '../config/json-edit';
import { loadSettings } from '../config/layers';
import { findProject } from '../config/project';
import { messageOf, UserError } from '../errors';
import { systemClock } from '../jobs/clock';
import { Engine } from '../jobs/engine';
import { newKey } from '../jobs/ids';
import { appendLog } from '../jobs/logs';
import { prune } from '../jobs/prune';
import { recover } from '../jobs/recovery';
import { Ledger, ledgerFile } from '../store/ledger';
import { takeLock } from '../store/lock';
import { Executor } from '../workers/executor';
import { type Address, addressFile, proofOf } from './address';
import { endOnFault, watchLifetime } from './lifetime';
import { chosenKey, storedKey } from './owner-key';
import { snapshotStores } from './stores';

const KEEP_DAYS = 30;
const LOOPBACK = '127.0.0.1';
// Long enough for one that is retiring to go.
const LOCK_WAIT_MS = { onDemand: 100, foreground: 3000 };

export interface CoordinatorOptions {
  port: number;
  cwd: string;
  env: Environment;
  /** Whether the CLI started it, so that it ends when idle. */
  isOnDemand: boolean;
}

/** Makes this process the coordinator of the state folder. Gives `undefined` if another one is. */
export async function startCoordinator({
  port,
  cwd,
  env,
  isOnDemand,
}: CoordinatorOptions): Promise<Address | undefined> {
  if (process.platform === 'win32') throw new UserError('jobs need Linux, macOS or WSL');
  const folder = stateFolder(env);
  const chosen = chosenKey(env, loadSettings(findProject(cwd, env), env).settings);
  mkdirSync(folder, { recursive: true, mode: PRIVATE_FOLDER });
  if (!takeLock(join(folder, 'coordinator.lock'), LOCK_WAIT_MS[isOnDemand ? 'onDemand' : 'foreground']))
    return undefined;
  const ownerKey = chosen ?? storedKey(env);
  const ledger = new Ledger(ledgerFile(env));
  const server = createServer();
  const address = { url: await listen(server, port), pid: process.pid, key: newKey(), version };

  const storeOf = snapshotStores(folder);
  const executor = new Executor(folder, address.url, storeOf);
  const engine = new Engine({
    ledger,
    storeOf,
    dispatcher: executor,
    clock: systemClock,
    random: Math.random,
    appendLog: (runId, attemptId, text) => appendLog(folder, runId, attemptId, text),
    onFatal: endOnFault,
  });
  const recovered = recover(engine.services, (attempt, job) => executor.salvage(attempt, job.terms.checkout));
  const app = createApp({
    engine,
    folder,
    defaults: { cwd, env },
    ownerKeys: [ownerKey, address.key],
    viewers: new Viewers(),
    prove: (challenge) => proofOf(address.key, challenge),
    retire: watchLifetime({ engine, server, file: addressFile(env), isOnDemand, ready: recovered }),
  });
  server.on(
    'request',
    getRequestListener((request) => recovered.then(() => app.fetch(request))),
  );
  await recovered;
  writeTextFile(addressFile(env), JSON.stringify(address), { isPrivate: true });
  prune(engine, folder, KEEP_DAYS, false).catch((error) =>
    console.error(`old runs could not be pruned: ${messageOf(error)}`),
  );
  return address;
}

async function listen(server: Server, port: number): Promise<string> {
  try {
    await once(server.listen(port, LOOPBACK), 'listening');
  } catch (error) {
    throw new UserError(`cannot listen on port ${port}: ${messageOf(error)}`);
  }
  return `http://${LOOPBACK}:${(server.address() as AddressInfo).port}`;
}
