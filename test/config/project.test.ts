import { randomUUID } from 'node:crypto';
import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { realPath } from '../../src/common/files/paths';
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

test("a team's rule holds for a session in a folder with personal settings, wherever it calls from", async () => {
  const person = newPerson();
  person.write('.orchestrator/config.json', { rules: { block: ['Grep'] } });
  person.write(join(person.settings, 'projects', person.path('pkg'), 'config.json'), { enabled: true });
  person.write('pkg/file', '');
  for (const cwd of [person.path('pkg'), person.folder, person.project])
    expect((await person.call('Grep', {}, { cwd })).message).toContain('rules.block');
});

test("an outer team's file still holds once an inner repository has settings", async () => {
  const person = newPerson();
  person.write('.orchestrator/config.json', { enabled: true, rules: { block: ['Read(inner/secrets/**)'] } });
  person.git('init', '--quiet', 'inner');
  const cwd = person.path('inner');
  const read = (session_id: string) => person.call('Read', { file_path: 'secrets/key' }, { cwd, session_id });
  await at(person, cwd).run('config set max_workers 2');
  expect(await read('with personal settings')).toMatchObject(DENIED);
  await at(person, cwd).run('config set level moderate --team');
  expect((await read('with a team file')).message).toMatch(/rules.block.*It runs this time/);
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

test('a dotfiles repository at home does not take in the folders below it', async () => {
  const person = newPerson();
  const home = at(person, person.home, { git: true });
  const notes = at(person, join(person.home, 'notes/x'));
  await home.run('config set budget.cost_usd 77');
  expect([await home.run('config get budget.cost_usd'), await notes.run('config get budget.cost_usd')]).toEqual([
    '77',
    expect.not.stringMatching('77'),
  ]);
  expect(await notes.run('install')).toContain(`Enabled in ${notes.cwd}`);
  expect(await notes.write()).toMatchObject(DENIED);
  expect(await home.write()).toMatchObject(PASS);
});

const read = (person: Scratch, cwd: string, file_path: string) =>
  person.call('Read', { file_path }, { cwd, session_id: randomUUID() });

function linkedWorktree(person: Scratch, repository: string) {
  const worktree = join(person.home, 'linked');
  person.git('-C', repository, 'commit', '--quiet', '--allow-empty', '-m', 'Start');
  person.git('-C', repository, 'worktree', 'add', '--quiet', worktree);
  return worktree;
}

test("a team's path rules start at its file's folder, in each package and worktree", async () => {
  const person = await enabledPerson();
  const worktree = linkedWorktree(person, person.project);
  for (const name of ['one', 'two']) {
    person.write(`${name}/.orchestrator/config.json`, { rules: { block: ['Read(secrets/**)'] } });
    for (const top of [person.project, worktree]) {
      const { cwd, run } = at(person, join(top, name));
      expect(await read(person, cwd, 'secrets/k')).toMatchObject(DENIED);
      expect(await read(person, cwd, '../secrets/k')).toMatchObject(PASS);
      expect(await run('config show')).toContain(`Read(secrets/**) starts at ${cwd}\n`);
    }
  }
});

test("an outer folder's path rules keep their meaning once a repository has settings", async () => {
  const person = newPerson();
  const around = at(person, join(person.home, 'w'));
  const inner = at(person, join(around.cwd, 'r'), { git: true });
  const worktree = linkedWorktree(person, inner.cwd);
  await around.run('enable');
  await around.run('config add rules.block Read(r/secrets/**)');
  for (const command of ['status', 'set-level strict']) {
    await inner.run(command);
    for (const cwd of [inner.cwd, worktree]) {
      expect(await read(person, cwd, 'secrets/k')).toMatchObject(DENIED);
      expect(await read(person, cwd, 'r/secrets/k')).toMatchObject(PASS);
    }
  }
});

test('the advised rule works when adding it gives the repository its first settings', async () => {
  const person = newPerson();
  await at(person, join(person.home, 'w')).run('enable');
  const inner = at(person, join(person.home, 'w/r'), { git: true });
  await inner.write();
  const [, rule] = /allow\s+with\s+(\S+)\)/.exec(await inner.run('stats')) ?? [];
  expect(rule).toBe(`Edit(/${inner.cwd}/a)`);
  await inner.run(`config add rules.allow ${rule}`);
  expect(await person.call('Write', { file_path: 'a' }, { cwd: inner.cwd, session_id: 'next' })).toMatchObject(PASS);
});
