import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { workerProcesses } from '../../support/coordinator';
import { freePort, type WorkerOptions } from '../../support/fleet';
import { redisFor, served, working } from '../../support/jobs';
import { newPerson } from '../../support/person';
import type { Scratch } from '../../support/scratch';
import { Database } from '../../support/sqlite';

/** Long enough that no test reaches it. */
const LONG_LEASE = 100;
/** For tests that wait for it to run out. */
export const SHORT_LEASE = 5;

/** A person with Redis and `serve --queue`. The coordinator fails if it ends a task or an attempt twice. */
export async function newFleet({ lease = LONG_LEASE, person = newPerson(), args = [] } = {}) {
  const redis = await redisFor(person);
  const flags = ['--port', String(await freePort()), '--lease-seconds', String(lease), ...args];
  const serveAgain = () => served(person, { args: flags, env: { ORCHESTRATOR_QUEUE_URL: redis.url } });
  const server = await serveAgain();
  const ledger = new Database(join(person.state, 'jobs.db'));
  for (const table of ['tasks', 'attempts']) {
    ledger.exec(`CREATE TRIGGER ${table}_end_once BEFORE UPDATE ON ${table} WHEN OLD.code IS NOT NULL
                 BEGIN SELECT RAISE(ABORT, 'ended twice'); END`);
  }
  ledger.close();

  /** A worker, by default with a home of its own. */
  async function addWorker({ api = server.url, machine = newPerson({ git: false }), ...options }: AddWorker = {}) {
    return { machine, ...(await working(machine, redis.url, api, options)) };
  }

  const mark = (name: string) => join(person.home, `${name}.mark`);
  return {
    person,
    redis,
    server,
    serveAgain,
    addWorker,
    /** A command that notes each time it is reached, and waits until the test opens it. */
    gate: (name: string) => `echo x >> ${mark(name)}; until [ -e ${mark(name)}.open ]; do sleep 0.05; done`,
    reached: (name: string) => expect.poll(() => person.exists(mark(name))).toBe(true),
    timesReached: (name: string) => person.read(mark(name)).length / 2,
    open: (name: string) => person.write(`${mark(name)}.open`, ''),
  };
}

type AddWorker = WorkerOptions & { api?: string; machine?: Scratch };

/** The processes and workspaces of tasks on a worker's machine. */
export function leftOn(machine: Scratch) {
  const folder = join(machine.state, 'workers/1/workspaces');
  const workspaces = machine.exists(folder) ? readdirSync(folder).filter((name) => /^\w{12}$/.test(name)) : [];
  return [...workerProcesses(machine), ...workspaces];
}

/** The network between a worker and the coordinator, which a test can break. */
export async function newNetwork(url: string) {
  const sockets = new Set<Socket>();
  const network = {
    url: '',
    bytesToWorker: 0,
    isDown: false,
    /** Decides for each request that arrives whether its reply is lost. */
    losesReply: (_request: string) => false,
    cut() {
      network.isDown = true;
      for (const socket of sockets) socket.destroy();
    },
  };
  const server = createServer((worker) => {
    if (network.isDown) return void worker.destroy();
    const coordinator = connect(Number(new URL(url).port), '127.0.0.1');
    let isLost = false;
    for (const [one, other] of [
      [worker, coordinator],
      [coordinator, worker],
    ]) {
      sockets.add(one.on('error', () => undefined).on('close', () => other.end()));
    }
    worker.on('data', (chunk) => {
      isLost ||= network.losesReply(String(chunk));
      coordinator.write(chunk);
    });
    coordinator.on('data', (chunk) => {
      network.bytesToWorker += chunk.length;
      if (isLost) worker.destroy();
      else worker.write(chunk);
    });
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  network.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  onTestFinished(() => {
    network.cut();
    server.close();
  });
  return network;
}
