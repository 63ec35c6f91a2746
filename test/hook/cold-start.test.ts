import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Script } from 'node:vm';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { loadCache, saveCache } from '../../src/hook/cache';
import { closeHistory } from '../../src/hook/call/history-access';
import { knownSettings } from '../../src/hook/call/known-settings';
import { runHook } from '../../src/hook/call/run-hook';
import { copyPackage } from '../support/package-copy';
import { DENIED, enabledPerson, newPerson, PASS } from '../support/person';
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
  const [file] = cacheFiles(person, '.code');
  const { ino, size } = statSync(file);
  expect(await person.bash('cargo build')).toMatchObject(DENIED);
  expect(statSync(file).ino).toBe(ino);
  writeFileSync(file, readFileSync(file).subarray(0, size / 2));
  expect(await person.bash('npm test')).toMatchObject(DENIED);
  expect(statSync(file).size).toBeGreaterThan(size * 0.75);
});

test('changed settings apply at once, and a damaged cache of them is no fault', async () => {
  const person = await personWithCache();
  person.write('.orchestrator/config.json', { rules: { allow: ['Write(a/**)'] } });
  expect(await person.call('Write', { file_path: 'a/x' })).toMatchObject(PASS);
  person.write('.orchestrator/config.json', { rules: { allow: ['Write(b/**)'] } });
  expect(await person.call('Write', { file_path: 'a/x' })).toMatchObject(DENIED);
  writeFileSync(cacheFiles(person, '.json')[0], '[[');
  expect(await person.call('Write', { file_path: 'b/x' })).toMatchObject(PASS);
});

test("another build of the same length doesn't run this one's code", async () => {
  const person = await personWithCache();
  const root = copyPackage(person);
  const file = join(root, 'dist/hook.fn.js');
  const upgraded = readFileSync(file, 'utf8').replaceAll('Project policy', 'Upgrade policy').replace(/.$/, 'x');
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

test('the cache keeps the latest files only', async () => {
  const person = await enabledPerson();
  for (let old = 0; old < 30; old++) person.write(join(person.state, 'cache', `${old}.code`), '');
  const cache = { file: join(person.state, 'cache/new'), script: new Script('1'), hasCode: false };
  const payload = Buffer.from(JSON.stringify(person.payload('Agent')));
  for (const _ of ['settings', 'code']) {
    loadCache(cache);
    await runHook({
      host: 'claude',
      payload,
      env: person.env,
      cwd: '.',
      onEnabled: saveCache.bind(null, cache, 'claude'),
    });
    knownSettings.hasChanged = false;
  }
  closeHistory();
  expect(cacheFiles(person)).toHaveLength(16);
  expect(cacheFiles(person)).toEqual(expect.arrayContaining([`${cache.file}.code`, `${cache.file}.json`]));
});

test('the whole CLI answers as the quick bundles do, for command lines that they leave to it', async () => {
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
