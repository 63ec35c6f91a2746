import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { copyPackage } from '../support/package-copy';
import { DENIED, enabledPerson, newPerson } from '../support/person';
import { readReply, type Scratch } from '../support/scratch';

const cacheFiles = (person: Scratch, extension = '') =>
  readdirSync(join(person.state, 'cache'))
    .filter((name) => name.endsWith(extension))
    .map((name) => join(person.state, 'cache', name));

async function personWithCache() {
  const person = await enabledPerson();
  person.env.NODE_V8_COVERAGE = '';
  await person.event('SessionStart');
  await person.bash('pwd');
  return person;
}

async function editThrough(root: string, person: Scratch) {
  const input = JSON.stringify(person.payload('Write', { file_path: 'a' }));
  const options = { input, env: person.env, extendEnv: false };
  return readReply((await execa(process.execPath, [join(root, 'bin/orchestrator.js'), 'hook'], options)).stdout);
}

test('compiled code is saved once, and again when V8 refuses it', async () => {
  const person = await personWithCache();
  const [file] = cacheFiles(person, 'hook.code');
  const { ino, size } = statSync(file);
  expect(await person.bash('cargo build')).toMatchObject(DENIED);
  expect(statSync(file).ino).toBe(ino);
  writeFileSync(file, readFileSync(file).subarray(0, size / 2));
  expect(await person.bash('npm test')).toMatchObject(DENIED);
  expect(statSync(file).size).toBeGreaterThan(size * 0.75);
});

test("another build of the same length doesn't run this one's code", async () => {
  const person = await personWithCache();
  const root = copyPackage(person);
  const file = join(root, 'dist/hook.cjs');
  const upgraded = readFileSync(file, 'utf8').replaceAll('Project policy', 'Upgrade policy');
  writeFileSync(file, upgraded);
  expect((await editThrough(root, person)).message).toContain('Upgrade policy');
});

test("a project that isn't enabled creates nothing", async () => {
  const person = newPerson();
  person.env.NODE_V8_COVERAGE = '';
  await person.bash('npm test');
  await person.bash('npm test');
  expect(readdirSync(person.home)).toEqual([]);
});

test('the write-ahead log stays short, though no call closes the database', async () => {
  const person = await enabledPerson();
  for (let call = 0; call < 20; call++) await person.call('Agent');
  const log = statSync(join(person.state, 'history.db-wal'), { throwIfNoEntry: false });
  expect(log?.size ?? 0).toBeLessThan(300_000);
});

test('the cache is emptied when it has grown large', async () => {
  const person = await personWithCache();
  for (let old = 0; old < 40; old++) person.write(join(person.state, 'cache', `${old}.code`), '');
  await person.run('status');
  expect(cacheFiles(person)).toEqual([expect.stringMatching(/status.code$/)]);
});

test('the whole CLI answers as the small bundle does, for command lines that it leaves to the CLI', async () => {
  const person = await enabledPerson();
  const input = JSON.stringify(person.payload('Write', { file_path: 'a' }));
  expect(readReply((await person.cli(['hook', '--host=claude'], { input })).stdout)).toMatchObject(DENIED);
  expect(await person.run('status', '--')).toBe(await person.run('status'));
});

test('status prints the same from its compiled code', async () => {
  const person = await personWithCache();
  const first = await person.run('status');
  expect(cacheFiles(person, 'status.code')).toHaveLength(1);
  expect(await person.run('status')).toBe(first);
});
