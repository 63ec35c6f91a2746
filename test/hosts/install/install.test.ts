import { lstatSync, mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { parse } from 'jsonc-parser';
import { expect, test } from 'vitest';
import { DENIED, newPerson } from '../../support/person';
import { readReply } from '../../support/scratch';

const LOCAL = '.claude/settings.local.json';
const THEIRS = { matcher: 'Bash', hooks: [{ type: 'command', command: 'their-hook' }] };

test('install enables, stays out of git status, is the same twice, and uninstall leaves nothing', async () => {
  const person = newPerson();
  const excluded = person.read('.git/info/exclude');
  await person.run('install');
  const once = person.read(LOCAL);
  await person.run('install');
  expect(person.read(LOCAL)).toBe(once);
  expect(person.git('status', '--porcelain')).toBe('');
  expect(await person.json('status')).toMatchObject({ enabled: true, hooks: [{ host: 'claude', scope: 'project' }] });
  await person.run('uninstall');
  expect([person.exists('.claude'), person.read('.git/info/exclude')]).toEqual([false, excluded]);
  expect(await person.json('status')).toMatchObject({ enabled: false, hooks: [] });
});

test.each(['', JSON.stringify({ model: 'x', hooks: { PreToolUse: [THEIRS] } }), '\ufeff{\r\n\t"hooks": {}\r\n}\r\n'])(
  'uninstall gives back every byte of %j',
  async (text) => {
    const person = newPerson();
    person.write(LOCAL, text);
    await person.run('install');
    expect(Object.keys(parse(person.read(LOCAL).replace('\ufeff', '')).hooks)).toContain('SessionStart');
    await person.run('uninstall');
    expect(person.read(LOCAL)).toBe(text);
  },
);

test('what was added since the install survives the uninstall', async () => {
  const person = newPerson();
  await person.run('install');
  const settings = JSON.parse(person.read(LOCAL));
  settings.hooks.PreToolUse[0].hooks.push(THEIRS.hooks[0]);
  settings.hooks.SessionStart.push(THEIRS);
  person.write(LOCAL, { ...settings, model: 'x' });
  await person.run('uninstall');
  expect(JSON.parse(person.read(LOCAL))).toEqual({
    model: 'x',
    hooks: { PreToolUse: [{ hooks: THEIRS.hooks }], SessionStart: [THEIRS] },
  });
});

test.each(['{"hooks": ', '{"hooks": []}', '{"hooks": {"PreToolUse": 1}}'])('install refuses %s', async (text) => {
  const person = newPerson();
  person.write(LOCAL, text);
  expect(await person.cli(['install'])).toMatchObject({ exitCode: 1, stderr: expect.stringContaining(LOCAL) });
  expect(person.read(LOCAL)).toBe(text);
  expect((await person.json('status')).enabled).toBe(false);
});

test.each(['{\n// mine\n}', '{"model": "x",}'])('install refuses %j, which Claude Code would ignore', async (text) => {
  const person = newPerson();
  person.write(LOCAL, text);
  expect(await person.cli(['install'])).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('runs no hooks'),
  });
  expect([person.read(LOCAL), readdirSync(person.home)]).toEqual([text, []]);
});

test('once the file has gained a comment, install refuses it and uninstall keeps the comment', async () => {
  const person = newPerson();
  await person.run('install');
  person.write(LOCAL, `// mine\n${person.read(LOCAL)}`);
  expect((await person.cli(['install'])).stderr).toContain('runs no hooks');
  await person.run('uninstall');
  expect(person.read(LOCAL)).toMatch(/^\/\/ mine\n\{\s*\}\s*$/);
});

test("--user edits the person's settings through a link", async () => {
  const person = newPerson();
  const file = join(person.home, '.claude/settings.json');
  mkdirSync(join(person.home, '.claude'));
  symlinkSync(person.write(join(person.home, 'dotfiles/claude.json'), '{}'), file);
  await person.run('install', '--user');
  expect([lstatSync(file).isSymbolicLink(), person.exists(LOCAL)]).toEqual([true, false]);
  expect(await person.run('uninstall')).toContain('--user');
  await person.run('uninstall', '--user');
  expect(person.read(file)).toBe('{}');
});

test('the registered command works from any folder, without Node on PATH, and after its Node has gone', async () => {
  const person = newPerson();
  await person.run('install');
  const { command } = JSON.parse(person.read(LOCAL)).hooks.PreToolUse[0].hooks[0];
  const answer = async (line: string, env: object) => {
    const input = JSON.stringify(person.payload('Write', { file_path: 'a' }));
    const options = { cwd: '/', env: { ...person.env, ...env }, extendEnv: false, input };
    return readReply((await execa('/bin/sh', ['-c', line], options)).stdout);
  };
  expect(await answer(command, { PATH: person.home })).toMatchObject(DENIED);
  expect(await answer(command.replace(process.execPath, '/gone/node'), {})).toMatchObject(DENIED);
});
