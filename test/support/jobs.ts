import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished } from 'vitest';
import { serve, workerProcesses } from './coordinator';
import { startRedis, startWorker, type WorkerOptions } from './fleet';
import { newPerson } from './person';
import { hasRedis, NO_REDIS } from './programs';
import type { Scratch } from './scratch';

/** Runs `serve` until the test ends. */
export async function served(person: Scratch, options?: Parameters<typeof serve>[1]) {
  const server = await serve(person, options);
  onTestFinished(async () => void (await server.stop()));
  return server;
}

/** A person in a folder without git, with `serve` running there. */
export async function servedPerson({ git = false } = {}) {
  const person = newPerson({ git });
  const server = await served(person);
  return { person, server, executor: { pid: server.pid, kill: () => void server.stop('SIGKILL') } };
}

/** Runs Redis until the test ends. */
export async function redisFor(person: Scratch, port?: number) {
  const redis = await startRedis(person, port);
  onTestFinished(redis.stop);
  return redis;
}

/** Runs `worker` until the test ends. */
export async function working(person: Scratch, queue: string, api: string, options?: WorkerOptions) {
  const worker = await startWorker(person, queue, api, options);
  onTestFinished(worker.stop);
  return worker;
}

/** Tests that need Redis. Without it they are skipped, and say so. */
export function describeWithRedis(name: string, tests: () => void) {
  if (!hasRedis) process.stderr.write(`Skipped "${name}": ${NO_REDIS}\n`);
  describe.skipIf(!hasRedis)(name, tests);
}

/** The same as `servedPerson`, but a worker process runs the tasks. It has the person's HOME, where tests look. */
async function queuedPerson() {
  const person = newPerson();
  const { url } = await redisFor(person);
  const server = await served(person, { args: ['--queue', url, '--lease-seconds', '10'] });
  const worker = await working(person, url, server.url, { args: ['--concurrency', '10'] });
  return { person, server, executor: { pid: worker.pid, kill: () => worker.signal('SIGKILL') } };
}

/** Runs tests once for each dispatcher. `executor` is the process that runs the tasks. */
export function onBothDispatchers(
  tests: (start: (options?: { git?: boolean }) => ReturnType<typeof queuedPerson>, isRemote: boolean) => void,
) {
  describe('embedded', () => tests(servedPerson, false));
  describeWithRedis('through a queue', () => tests(queuedPerson, true));
}

/** Runs `delegate --json` on a list of tasks. */
export async function delegateTasks(person: Scratch, tasks: object[], ...flags: string[]) {
  const file = person.write(join(person.home, 'tasks.json'), tasks);
  const result = await person.cli(['delegate', 'the root request', '--tasks', file, '--json', ...flags]);
  return { ...result, job: result.stdout ? JSON.parse(result.stdout) : undefined };
}

export function codesOf(job: { results: { tasks: { code: string | null }[] } }) {
  return job.results.tasks.map((task) => task.code);
}

/** Waits until `count` of the person's workers have reached `sleep 600`. */
export function untilSleeping(person: Scratch, count: number) {
  return expect.poll(() => workerProcesses(person).filter((line) => line === 'sleep 600').length).toBe(count);
}

export function workspacesOf(person: Scratch) {
  const folder = join(person.state, 'workspaces');
  return person.exists(folder) ? readdirSync(folder) : [];
}
