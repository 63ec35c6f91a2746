import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import fc from 'fast-check';
import { workerProcesses } from '../test/support/coordinator';
import { Scratch } from '../test/support/scratch';
import { Database } from '../test/support/sqlite';

const SEED = Number(process.env.STRESS_SEED ?? 1);
const PATIENCE_MS = 20_000;

/** The same moments, from 0 up to `longest`, on every run with this seed. */
export function randomMoments(count: number, longest: number): number[] {
  return fc.sample(fc.noBias(fc.nat(Math.ceil(longest))), { seed: SEED, numRuns: count });
}

export async function until(isSo: () => boolean, what: string): Promise<void> {
  const deadline = performance.now() + PATIENCE_MS;
  while (!isSo()) {
    assert(performance.now() < deadline, `gave up waiting until ${what}`);
    await delay(20);
  }
}

export function query(person: Scratch, name: string, sql: string): unknown[] {
  const database = new Database(join(person.state, name));
  try {
    return database.prepare(sql).pluck().all();
  } finally {
    database.close();
  }
}

/** What must hold after any fault: sound databases, no unfinished work, and no process or workspace left. */
export async function assertSound(person: Scratch): Promise<void> {
  await until(() => workerProcesses(person).length === 0, 'no worker is left');
  for (const name of readdirSync(person.state).filter((file) => file.endsWith('.db'))) {
    assert.deepEqual(query(person, name, 'PRAGMA integrity_check'), ['ok'], name);
  }
  for (const table of person.exists(join(person.state, 'jobs.db')) ? ['job_states', 'tasks', 'attempts'] : []) {
    assert.deepEqual(query(person, 'jobs.db', `SELECT count(*) FROM ${table} WHERE code IS NULL`), [0], table);
  }
  const workspaces = join(person.state, 'workspaces');
  assert.deepEqual(person.exists(workspaces) ? readdirSync(workspaces) : [], []);
}

/** Runs a scenario for a new person, and prints what it says of itself. */
export async function scenario(name: string, play: (person: Scratch) => Promise<string>): Promise<void> {
  const person = new Scratch();
  try {
    const seen = await play(person);
    await assertSound(person);
    console.log(`ok  ${name}: ${seen}`);
  } finally {
    person.remove();
  }
}
