import { chmodSync, copyFileSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, test } from 'vitest';
import { addAmounts, noUsage } from '../../src/contract/usage';
import { WORKER_ADAPTERS } from '../../src/hosts/workers';
import { workerProcesses } from '../support/coordinator';
import { delegateTasks } from '../support/jobs';
import { newPerson } from '../support/person';
import { capturedFile } from './captured';

const linesOf = (name: string) =>
  readFileSync(capturedFile(`${name}-stream.jsonl`), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

function read(host: string, lines: object[], exitCode?: number) {
  const scratch = newPerson({ git: false }).project;
  copyFileSync(capturedFile('copilot/usage-file.json'), join(scratch, 'usage.json'));
  const usage = noUsage();
  const count = { 'tool-used': { tool_calls: 1 } };
  const reader = WORKER_ADAPTERS[host].reader((event) => addAmounts(usage, event.amounts ?? count[event.type] ?? {}), {
    scratch,
  });
  for (const line of lines) reader.read(line);
  const ending = reader.finish({ exitCode, stderr: 'its last words' });
  return ending && { ...ending, ...usage.amounts, hasGivenUp: reader.hasGivenUp };
}

const TOKENS = ['input_tokens', 'output_tokens'];

test.each([
  // Its total leaves out what the subagent used.
  ['codex/tools', { text: 'FINAL-main', tool_calls: 7, input_tokens: 1100, unknown: TOKENS, madeChanges: true }],
  [
    'copilot/tools',
    { text: 'done', tool_calls: 3, model_calls: 4, input_tokens: 400, unknown: [], refused: ['Bash(npm test:*)'] },
  ],
  [
    'opencode/outside',
    {
      tool_calls: 2,
      model_calls: 2,
      input_tokens: 200,
      unknown: ['cost_usd'],
      refused: ['Edit(//home/user/other/outside/w)'],
    },
  ],
  ['gemini/tools', { text: 'FINAL-main', tool_calls: 13, input_tokens: 1800, output_tokens: 180, unknown: [] }],
])('%s gives its text and usage, and no ending if it is cut short', (name, expected) => {
  const [host] = name.split('/');
  expect(read(host, linesOf(name), 0)).toMatchObject({ code: 'ok', ...expected });
  expect(read(host, linesOf(name).slice(0, -1))).toBeUndefined();
});

test.each(['codex', 'copilot', 'opencode', 'gemini'])("%s's 401 is a failure to authenticate", (host) => {
  expect(read(host, linesOf(`${host}/err401`), 1)).toMatchObject({ code: 'auth_failed', text: '' });
});

test.each([
  ['exceeded retry limit, last status: 429 Too Many Requests', 'rate_limited'],
  ['We’re currently experiencing high demand, which may cause temporary errors.', 'overloaded'],
  ['stream disconnected before completion', 'network'],
  ['something new', 'task_failed'],
])('an error in words alone, "%s", is %s', (message, code) => {
  expect(read('codex', [{ type: 'turn.failed', error: { message } }], 1)).toMatchObject({ code, message });
});

test("Gemini's exit code tells what its words don't", () => {
  expect(read('gemini', [{ type: 'result', status: 'error' }], 429 % 256)).toMatchObject({ code: 'rate_limited' });
  expect(read('gemini', [], 41)).toMatchObject({ code: 'auth_failed', message: 'its last words', unknown: TOKENS });
});

test('OpenCode gets one retry of its own', () => {
  const retry = (attempt: number) => ({
    type: 'retry',
    attempt,
    message: 'Too Many Requests',
    next: Date.now() + 60_000,
  });
  expect(read('opencode', [retry(1)])).toBeUndefined();
  expect(read('opencode', [retry(1), retry(2)])).toMatchObject({
    code: 'rate_limited',
    hasGivenUp: true,
    model_calls: 2,
  });
});

test('a host that would wait for a network for ever is ended, and what it never said is unknown', async () => {
  const person = newPerson();
  const replay = person.write(
    '../bin/codex',
    `#!/bin/sh\ncat '${capturedFile('codex/unreachable-stream.jsonl')}'\nsleep 600\n`,
  );
  chmodSync(replay, 0o700);
  person.env.PATH = join(replay, '..') + delimiter + person.env.PATH;
  await person.run('config', 'set', 'retry.max_attempts', '1');
  const { job } = await delegateTasks(person, [{ prompt: 'work', agent: 'codex' }]);
  expect(job).toMatchObject({ code: 'network', usage: { cost_usd: null, model_calls: null, input_tokens: null } });
  expect(workerProcesses(person)).toEqual([]);
});
