// What more workers give, what the queue costs a task, and what running attempts cost their coordinator.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { type Served, serve, workerProcesses } from '../test/support/coordinator';
import { startRedis, startWorker } from '../test/support/fleet';
import { hasRedis, NO_REDIS } from '../test/support/programs';
import { Scratch } from '../test/support/scratch';
import { median, report, timed } from './support/measure';

const ROUNDS = 15;
const CARRIED = 400;
const TICK_MS = 10;

interface Fleet {
  server: Served;
  embedded(): Promise<Served>;
  addWorkers(count: number, concurrency: number): Promise<Scratch[]>;
}

async function withFleet(work: (fleet: Fleet) => Promise<void>): Promise<void> {
  const cleanUp: (() => unknown)[] = [];
  const newPerson = (): Scratch => {
    const person = new Scratch();
    cleanUp.push(() => person.remove());
    person.write('a.txt', 'a\n');
    person.write(join(person.settings, 'config.json'), { workers_by_depth: [CARRIED] });
    return person;
  };
  const stoppedLater = <Started extends { stop(): unknown }>(started: Started): Started => {
    cleanUp.push(() => started.stop());
    return started;
  };
  try {
    const person = newPerson();
    const { url } = stoppedLater(await startRedis(person));
    const server = stoppedLater(await serve(person, { args: ['--queue', url] }));
    const addWorker = async (concurrency: number): Promise<Scratch> => {
      const machine = newPerson();
      stoppedLater(await startWorker(machine, url, server.url, { args: ['--concurrency', String(concurrency)] }));
      return machine;
    };
    await work({
      server,
      embedded: async () => stoppedLater(await serve(newPerson())),
      addWorkers: (count, concurrency) => Promise.all(Array.from({ length: count }, () => addWorker(concurrency))),
    });
  } finally {
    for (const step of cleanUp.reverse()) await step();
  }
}

/** Milliseconds for each of `count` tasks. */
async function perTask(server: Served, run: string, count: number, max_workers: number): Promise<number> {
  const work = async (): Promise<void> => {
    const { code } = await server.runJob(Array(count).fill({ run }), { max_workers });
    if (code !== 'ok') throw new Error(`the job ended as ${code}`);
  };
  return (await timed(work)) / count;
}

async function throughput({ server, addWorkers }: Fleet): Promise<void> {
  const tasksASecond = async (): Promise<number> => {
    // Fills the new workers' caches.
    await perTask(server, 'sleep 0.3', 4, 10);
    return 1000 / (await perTask(server, 'sleep 2', 12, 10));
  };
  await addWorkers(1, 1);
  const one = await tasksASecond();
  await addWorkers(3, 1);
  const four = await tasksASecond();
  report('tasks of `sleep 2` a second, on 1 worker with one slot', one, '');
  report('on 4 such workers', four, '');
  report('4 workers against 1', four / one, 'x', { atLeast: 3.6 });
}

async function dispatchCost({ server, embedded, addWorkers }: Fleet): Promise<void> {
  const [machine] = await addWorkers(1, 1);
  const local = await embedded();
  const [here, there, toStop]: number[][] = [[], [], []];
  for (let round = -2; round < ROUNDS; round++) {
    const pair = [await perTask(local, 'true', 10, 1), await perTask(server, 'true', 10, 1)];
    if (round < 0) continue;
    here.push(pair[0]);
    there.push(pair[1]);
    const id = await server.client.submitJob('to be cancelled', { tasks: [{ run: 'sleep 600' }] });
    while (!workerProcesses(machine).includes('sleep 600')) await delay(20);
    toStop.push(await timed(() => server.client.cancelJob(id)));
  }
  report('a trivial task in a workspace, one after another, embedded', median(here), 'ms');
  report('what the queue adds to it', median(there) - median(here), 'ms', { atMost: 25 });
  report('the slowest cancel of a remote task, until its job has ended', Math.max(...toStop), 'ms', { atMost: 2000 });
}

async function capacity({ server, addWorkers }: Fleet): Promise<void> {
  const machines = await addWorkers(4, CARRIED / 4);
  const tasks = Array(10).fill({ run: `exec perl -e '$| = 1; while (1) { sleep 1; print "working\\n" }'` });
  const ids: string[] = [];
  while (ids.length < CARRIED / tasks.length)
    ids.push(await server.client.submitJob('one of many jobs', { tasks, max_workers: 10 }));
  const running = (): number => machines.flatMap(workerProcesses).filter((line) => line.startsWith('perl')).length;
  while (running() < CARRIED) await delay(1000);

  const proc = (name: string): string => readFileSync(`/proc/${server.pid}/${name}`, 'utf8');
  const cpuMs = (): number => {
    const [user, system] = proc('stat').split(') ')[1].split(' ').slice(11, 13);
    return (Number(user) + Number(system)) * TICK_MS;
  };
  const [cpuBefore, since] = [cpuMs(), performance.now()];
  const answers: number[] = [];
  for (let round = 0; round < 50; round++) {
    answers.push(await timed(() => server.client.getResults(ids[0])));
    await delay(200);
  }
  const share = (cpuMs() - cpuBefore) / (performance.now() - since);
  report('attempts still running on 4 workers, each printing once a second', running(), '', { atLeast: CARRIED });
  report("the coordinator's share of one core meanwhile", 100 * share, '%');
  report('its memory', Number(/VmRSS:\s+(\d+)/.exec(proc('status'))?.[1]) / 1000, 'MB');
  report('its answer to a request', median(answers), 'ms');
  await Promise.all(ids.map((id) => server.client.cancelJob(id)));
}

if (hasRedis) for (const part of [throughput, dispatchCost, capacity]) await withFleet(part);
else console.log(`  Skipped: ${NO_REDIS}`);
