import { mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { DENIED, enabledPerson, newPerson, PASS } from '../support/person';
import { PACKAGE } from '../support/scratch';

const captured = (name: string) =>
  JSON.parse(readFileSync(join(PACKAGE, 'test/fixtures/payloads', `${name}.json`), 'utf8'));
const asWrite = (name: string, cwd: string) => ({
  ...captured(name),
  cwd,
  tool_name: 'Write',
  tool_input: { file_path: 'a' },
});

test.each([
  ['Read-subagent-Explore', {}, undefined],
  ['fork', {}, undefined],
  ['workflow-agent', {}, undefined],
  ['teammate-in-process', {}, undefined],
  ['teammate-tmux', { CLAUDE_CODE_ENTRYPOINT: 'cli', CLAUDE_CODE_SESSION_ATTENDED: '0' }, undefined],
  ['main-agent-flag', { CLAUDE_CODE_ENTRYPOINT: 'cli', CLAUDE_CODE_SESSION_ATTENDED: '1' }, 'deny'],
  ['main-agent-flag', { CLAUDE_CODE_ENTRYPOINT: 'sdk-cli', CLAUDE_CODE_SESSION_ATTENDED: '0' }, 'deny'],
  ['Read-main', {}, 'deny'],
  ['Read-main', { COPILOT_CLI: '1' }, 'deny'],
  ['Read-main', { ORCHESTRATOR_ROLE: 'worker' }, undefined],
  ['Read-main', { ORCHESTRATOR_DISABLED: '1' }, undefined],
])('a Write by the captured caller %s under %j: %s', async (name, env, decision) => {
  const person = await enabledPerson();
  expect((await person.hook(asWrite(`claude/PreToolUse-${name}`, person.project), { env })).decision).toBe(decision);
});

test("a listed agent type is a worker, and a worker's calls leave the main agent's window alone", async () => {
  const person = await enabledPerson({ rules: { worker_agent_types: ['boss'] } });
  expect(await person.call('Write', { file_path: 'a' }, { agent_type: 'boss' })).toMatchObject(PASS);
  await person.call('Read', { file_path: 'a' }, { agent_id: 'a' });
  expect(await person.call('Read', { file_path: 'a' })).toMatchObject(PASS);
  await person.call('Agent', {}, { agent_id: 'a' });
  expect(await person.call('Read', { file_path: 'a' })).toMatchObject(DENIED);
});

test("Cursor, which runs Claude Code's hook files, gets no decision", async () => {
  const person = await enabledPerson();
  expect(await person.call('Write', { file_path: 'a' }, { cursor_version: '3.18.25' })).toMatchObject(PASS);
});

test('until a project is enabled, the hook passes everything and creates nothing', async () => {
  const person = newPerson();
  expect(await person.event('SessionStart')).toMatchObject(PASS);
  expect(await person.call('Write', { file_path: 'a' })).toMatchObject(PASS);
  expect([readdirSync(person.home), readdirSync(person.project)]).toEqual([[], ['.git']]);
});

test('a session stays with its project after a cd out of it, in a folder without git too', async () => {
  const person = newPerson({ git: false });
  await person.run('enable');
  mkdirSync(person.path('sub'));
  await person.bash('pwd', { cwd: person.path('sub') });
  expect(await person.bash('rm x', { cwd: person.home })).toMatchObject(DENIED);
  expect(await person.bash('rm x', { cwd: person.home, session_id: 'other' })).toMatchObject(PASS);
  const env = { CLAUDE_PROJECT_DIR: person.project };
  expect(await person.bash('rm x', { cwd: person.home, session_id: 'other' }, { env })).toMatchObject(DENIED);
});

test.each([
  'orchestrator disable',
  'orchestrator enable --level guidance',
  'git status && env X=1 orchestrator config set level guidance',
  'orchestrator config set -- level --help',
  'bash -c "orchestrator reset-violations"',
  'orchestrator $WHAT',
])("%s is the person's choice, whoever runs it, and no violation", async (command) => {
  const person = await enabledPerson({ rules: { allow: ['Bash(orchestrator:*)'] } });
  expect(await person.bash(command)).toMatchObject({ decision: 'ask' });
  expect(await person.bash(command, { agent_id: 'a' })).toMatchObject({ decision: 'ask' });
  expect((await person.json('status')).sessions).toMatchObject([{ violations: 0 }]);
});

test.each(['orchestrator config show', 'orchestrator disable --help', 'orchestrator --version'])(
  '%s passes',
  async (line) => {
    expect(await (await enabledPerson()).bash(line)).toMatchObject(PASS);
  },
);
