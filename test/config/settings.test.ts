import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { delegateTasks } from '../support/jobs';
import { newPerson } from '../support/person';
import { PACKAGE } from '../support/scratch';

const TEAM = '.orchestrator/config.json';

test('each layer beats the one below, rules add up, and show names the sources', async () => {
  const person = newPerson();
  await person.run('config', 'set', 'level', 'guidance', '--user');
  await person.run('config', 'set', 'thresholds.repeat_lookups', '2', '--user');
  await person.run('config', 'set', 'level', 'Moderate', '--team');
  await person.run('config', 'set', 'rules.allow', '["Skill(a)"]', '--team');
  await person.run('config', 'set', 'rules.allow', 'Bash(make:*)');
  expect(await person.run('config', 'get', 'level')).toBe('moderate');
  expect(await person.run('set-level', 'Strict')).toContain('are denied');
  expect(await person.run('config', 'set', 'level', 'guidance', '--user')).toContain('project value still wins');
  const shown = await person.run('config', 'show');
  expect(shown).toContain('level = "strict" (project)');
  expect(shown).toContain('thresholds.repeat_lookups = 2 (user)');
  expect(shown).toContain('rules.allow = ["Skill(a)","Bash(make:*)"] (team + project)');
  expect((await person.json('config', 'show')).sources.enabled).toBe('default');
});

test('enable, disable and set-level leave the tree clean, and reset leaves the project enabled', async () => {
  const person = newPerson();
  expect(await person.run('enable', '--level', 'moderate')).toMatch(
    /run with a warning[\s\S]*No assistant has the hook/,
  );
  await person.run('config', 'reset');
  expect(await person.json('status')).toMatchObject({ enabled: true, level: 'strict', sessions: [] });
  await person.run('disable');
  expect(await person.run('status')).toContain('Not enabled');
  expect(person.git('status', '--porcelain', '--ignored')).toBe('');
});

test('a file with a byte-order mark, CRLF, comments and trailing commas is read, and keeps them', async () => {
  const person = newPerson();
  person.write(TEAM, '\ufeff{\r\n\t// ours\r\n\t"level": " Moderate",\r\n}\r\n');
  await person.run('config', 'set', 'enabled', 'true', '--team');
  expect(await person.json('status')).toMatchObject({ enabled: true, level: 'moderate' });
  expect(person.read(TEAM)).toBe('\ufeff{\r\n\t// ours\r\n\t"level": " Moderate",\r\n\t"enabled": true,\r\n}\r\n');
});

test.each([
  ['{\n"level" "strict"}', 'on line 2'],
  ['[]', 'must hold a JSON object'],
  ['['.repeat(100_000), 'nested deeper'],
  ['{"a":'.repeat(20_000), 'nested deeper'],
  ['[1,'.repeat(20_000), 'nested deeper'],
  [' '.repeat(1024 * 1024 + 1), '1 MiB'],
])('config set refuses to overwrite an invalid file (%#)', async (text, cause) => {
  const person = newPerson();
  person.write(TEAM, text);
  const result = await person.cli(['config', 'set', 'level', 'strict', '--team']);
  expect(result).toMatchObject({ exitCode: 1, stderr: expect.stringContaining(cause) });
  expect(person.read(TEAM)).toBe(text);
});

test.each([
  [{ rules: { block: ['Grep', 'Bash(rm'] } }, 'rules.block item 2, "Bash(rm": expected a rule'],
  [{ rules: { block: [7, 'Grep'], allow: {} } }, 'rules.allow: expected a list'],
  [{ rules: { block: ['Grep'] }, level: 'firm' }, 'level: expected one of guidance, moderate, strict'],
  [{ rules: { block: ['Grep'] }, thresholds: 4 }, 'thresholds: expected an object'],
])('a bad entry costs only itself, is named, and stops neither a change nor a job (%#)', async (settings, cause) => {
  const person = newPerson();
  person.write(TEAM, settings);
  await person.run('install');
  expect(await person.call('Grep', {})).toMatchObject({ decision: 'deny', notice: expect.stringContaining(cause) });
  await person.run('config', 'add', 'rules.block', 'Glob', '--team');
  expect(JSON.parse(person.read(TEAM)).rules.block).toEqual([...settings.rules.block, 'Glob']);
  expect((await delegateTasks(person, [{ run: 'true' }])).job.code).toBe('ok');
});

test('a bad limit stops a job, and config set corrects it', async () => {
  const person = newPerson();
  person.write(TEAM, { budget: { cost_usd: '1,5' } });
  expect((await delegateTasks(person, [{ run: 'true' }])).stderr).toContain('budget.cost_usd: expected a number');
  await person.run('config', 'set', 'budget.cost_usd', '1.5', '--team');
  expect((await delegateTasks(person, [{ run: 'true' }])).job.code).toBe('ok');
});

test('quoted numbers and flags, and one rule in place of a list, are read', async () => {
  const person = newPerson();
  const thresholds = { circuit_breaker_violations: '4' };
  person.write(TEAM, { enabled: 'true', thresholds, workers_by_depth: ['2', 1], rules: { block: 'Grep' } });
  expect(await person.call('Grep', {})).toMatchObject({ message: expect.stringContaining('1/4'), notice: undefined });
  expect(await person.run('config', 'get', 'workers_by_depth')).toBe('[2,1]');
});

test('an unknown key is named, and the rest of its file applies', async () => {
  const person = newPerson();
  person.write(TEAM, { level: 'guidance', levle: 1 });
  expect(await person.cli(['config', 'get', 'level'])).toMatchObject({
    stdout: 'guidance',
    stderr: expect.stringContaining('levle'),
  });
});

test.each([
  ['set-level firm', 'guidance, moderate, strict'],
  ['config set levle strict', 'thresholds.repeat_lookups'],
  ['config set thresholds.repeat_lookups 0', 'from 1 to'],
  ['config set rules.allow Bash(', 'expected a rule'],
  ['config set worker.agent nope', 'claude, codex'],
  ['config add level strict', 'not a list'],
  ['install --host nope', 'claude'],
  ['hook --host nope', 'claude'],
  ['explain', '--jsonl'],
  ['frobnicate', 'reset-violations'],
])('a wrong command line names the choices and changes nothing: %s', async (line, choices) => {
  const person = newPerson();
  expect(await person.cli(line.split(' '))).toMatchObject({ exitCode: 1, stderr: expect.stringContaining(choices) });
  expect(readdirSync(person.home)).toEqual([]);
});

test('ORCHESTRATOR_HOME moves the settings and the state', async () => {
  const person = newPerson();
  person.env.ORCHESTRATOR_HOME = join(person.folder, 'moved');
  await person.run('enable');
  await person.call('Agent');
  expect(readdirSync(person.env.ORCHESTRATOR_HOME)).toEqual(expect.arrayContaining(['history.db', 'projects']));
  expect(readdirSync(person.home)).toEqual([]);
});

test("this repository's own policy is valid", async () => {
  expect(await newPerson().cli(['config', 'show'], { cwd: PACKAGE })).toMatchObject({ exitCode: 0, stderr: '' });
});
