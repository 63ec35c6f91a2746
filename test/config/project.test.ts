import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { realPath } from '../../src/config/project';
import { DENIED, enabledPerson, newPerson, PASS } from '../support/person';
import type { Scratch } from '../support/scratch';

/** Runs commands in a folder, which is made if need be. */
function at(person: Scratch, cwd: string, { git = false } = {}) {
  mkdirSync(cwd, { recursive: true });
  if (git) person.git('init', '--quiet', cwd);
  const run = async (line: string) => (await person.cli(line.split(' '), { cwd })).stdout;
  const write = () => person.call('Write', { file_path: 'a' }, { cwd, session_id: cwd });
  return { cwd, run, write, status: async () => JSON.parse(await run('status --json')) };
}

test('install --user at home registers the hook and makes no project', async () => {
  const person = newPerson();
  expect(await at(person, person.home).run('install --user')).toContain('nothing was enabled');
  expect(person.exists(join(person.settings, 'projects'))).toBe(false);
  expect(await person.json('status')).toMatchObject({ enabled: false, hooks: [{ scope: 'user' }] });
});

test.each([true, false])('what is enabled at home stays there (home is a repository: %s)', async (git) => {
  const person = newPerson();
  const home = at(person, person.home, { git });
  await home.run('enable');
  const [one, other] = ['one', 'other'].map((name) => at(person, join(person.home, 'code', name), { git: true }));
  expect(await home.write()).toMatchObject(DENIED);
  expect(await one.write()).toMatchObject(PASS);
  await one.run('set-level guidance');
  expect([(await one.status()).level, (await other.status()).level]).toEqual(['guidance', 'strict']);
});

test('a change in a repository goes to it, and the settings of the folder around it still hold', async () => {
  const person = newPerson();
  const around = at(person, join(person.home, 'code'));
  const [one, other] = ['one', 'other'].map((name) => at(person, join(around.cwd, name), { git: true }));
  await around.run('enable');
  await around.run('config set budget.cost_usd 1');
  await one.run('config set max_workers 2');
  expect(await one.write()).toMatchObject(DENIED);
  expect([await one.run('config get budget.cost_usd'), await other.run('config get max_workers')]).toEqual(['1', '3']);
  await other.run('disable');
  await other.run('config set level moderate --team');
  expect(person.exists(join(other.cwd, '.orchestrator/config.json'))).toBe(true);
  expect([(await other.status()).enabled, (await around.status()).enabled]).toEqual([false, true]);
  await around.run('disable');
  expect(await one.write()).toMatchObject(PASS);
});

test.each([true, false])("a team's file below the project hides nothing of the person's (git: %s)", async (git) => {
  const person = newPerson({ git });
  await person.run('enable');
  await person.run('config', 'set', 'budget.cost_usd', '1');
  await person.run('config', 'set', 'rules.block', 'Read(pkg/secret)');
  person.write('pkg/.orchestrator/config.json', { enabled: false, max_workers: 2 });
  const pkg = at(person, person.path('pkg'));
  expect(await person.call('Read', { file_path: 'secret' }, { cwd: pkg.cwd })).toMatchObject(DENIED);
  expect([await pkg.run('config get budget.cost_usd'), await pkg.run('config get max_workers')]).toEqual(['1', '2']);
  expect((await person.json('status')).sessions).toHaveLength(1);
});

test("a session keeps the team's file that it started under", async () => {
  const person = await enabledPerson({ rules: { block: ['Grep'] } });
  person.write('pkg/.orchestrator/config.json', {});
  const grep = (started: string, cwd: string) =>
    person.call('Grep', {}, { cwd, session_id: started }, { env: { CLAUDE_PROJECT_DIR: started } });
  expect(await grep(person.project, person.path('pkg'))).toMatchObject(DENIED);
  expect(await grep(person.path('pkg'), person.project)).toMatchObject(PASS);
});

test('links are followed in a path whose end is missing', () => {
  const person = newPerson();
  symlinkSync(person.project, join(person.home, 'link'));
  expect(realPath(join(person.home, 'link/a/b'))).toBe(person.path('a/b'));
  expect(realPath('/no such folder/a')).toBe('/no such folder/a');
});

test('a path and a folder that are 200,000 deep are judged', async () => {
  const person = await enabledPerson();
  const deep = 'a/'.repeat(200_000);
  expect(await person.call('Write', { file_path: join(person.home, deep, 'b.md') })).toMatchObject(DENIED);
  expect(await person.bash('npm test', { cwd: person.path(deep), session_id: 'deep' })).toMatchObject(DENIED);
});
