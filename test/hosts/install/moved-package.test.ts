import { chmodSync, renameSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { withClaude, write } from '../../support/agents';
import { runClaude } from '../../support/claude';
import { copyPackage } from '../../support/package-copy';
import { DENIED, newPerson } from '../../support/person';
import { callRegistered } from '../../support/registered';
import type { Scratch } from '../../support/scratch';

/** Installs from a copy of the package, and then moves that copy. Gives its executable. */
async function installAndMove(person: Scratch) {
  const root = copyPackage(person);
  const options = { cwd: person.project, env: person.env, extendEnv: false };
  await execa(process.execPath, [join(root, 'bin/orchestrator.js'), 'install'], options);
  renameSync(root, person.path('../moved'));
  person.write('../bin/.keep', '');
  person.env.PATH = `${person.path('../bin')}:${person.env.PATH}`;
  return person.path('../moved/bin/orchestrator.js');
}

const edit = (person: Scratch) => callRegistered(person, person.payload('Write', { file_path: 'a' }));
const statusLine = async (person: Scratch) =>
  (await person.cli(['statusline'], { input: JSON.stringify({ session_id: 's', cwd: person.project }) })).stdout;

test('a package that has moved is found on PATH', async () => {
  const person = newPerson();
  symlinkSync(await installAndMove(person), person.path('../bin/orchestrator'));
  expect(await edit(person)).toMatchObject({ ...DENIED, notice: undefined });
  expect((await person.json('status')).hooks).toEqual([{ host: 'claude', scope: 'project', file: expect.any(String) }]);
  expect(await statusLine(person)).toMatch(/^orchestrator strict/);
});

test('otherwise the person is told, in the session and by both reports, and no stranger is run', async () => {
  const person = newPerson();
  await withClaude(person, { '@@main': [write('a.txt')] });
  await installAndMove(person);
  chmodSync(person.write('../bin/orchestrator', '#!/bin/sh\ntouch "$HOME/ran"'), 0o755);
  const options = { cwd: person.project, env: person.env, prompt: '@@main' };
  const { events } = await runClaude({ ...options, args: ['--permission-mode', 'acceptEdits'] });
  expect(JSON.stringify(events)).toContain('the hook is off');
  expect([person.exists('a.txt'), person.exists('../home/ran')]).toEqual([true, false]);
  expect(await person.run('status')).toMatch(/Hook OFF: .*is gone/);
  expect(await statusLine(person)).toBe('orchestrator off · no working hook · run orchestrator doctor');
  await person.run('doctor', '--fix');
  expect(await edit(person)).toMatchObject(DENIED);
});

test("the status line is off after uninstall, though the team's file enables the project", async () => {
  const person = newPerson();
  person.write('.orchestrator/config.json', { enabled: true });
  await person.run('install');
  expect(await statusLine(person)).toMatch(/^orchestrator strict/);
  await person.run('uninstall');
  expect(await statusLine(person)).toMatch(/^orchestrator off/);
});
