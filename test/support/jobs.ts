import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { serve, workerProcesses } from './coordinator';
import { newPerson } from './person';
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
  return { person, server: await served(person) };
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
