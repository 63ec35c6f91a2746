import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { bash, prompts, withClaude, write } from '../../support/agents';
import { workerProcesses } from '../../support/coordinator';
import { codesOf, delegateTasks, served, untilSleeping, workspacesOf } from '../../support/jobs';
import { newPerson } from '../../support/person';

const plan = (...tasks: object[]) => ({ tool: 'StructuredOutput', input: { tasks } });

test("two agents edit in parallel, and the person's repository is as it was until apply", async () => {
  const person = newPerson();
  const binary = Buffer.from([0, 255, 1, 254]);
  for (const name of ['old.txt', 'gone.txt', 'tool.sh', 'dirty.txt']) person.write(name, `${name}\n`);
  person.write('image.bin', binary);
  person.git('add', '.');
  person.git('commit', '-m', 'first');
  person.write('dirty.txt', 'stashed\n');
  person.git('stash');
  person.write('dirty.txt', 'uncommitted\n');
  person.write('staged.txt', 'staged\n');
  person.git('add', 'staged.txt');
  const state = () => [
    readFileSync(person.path('.git/index')),
    person.git('for-each-ref'),
    person.git('stash', 'list'),
    person.read('dirty.txt'),
  ];
  const before = state();
  const bothStarted = async (turn) => {
    await expect.poll(() => new Set(api.requests.map(({ marker }) => marker)).size).toBe(2);
    return turn;
  };
  const api = await withClaude(person, {
    '@@one': [
      () => bothStarted(bash('cp dirty.txt seen.txt; cp image.bin copy.bin')),
      write(person.path('escape.txt')),
      { text: 'one is done' },
    ],
    '@@two': [
      () =>
        bothStarted(bash('git mv old.txt new.txt && rm gone.txt && chmod +x tool.sh && git stash && git stash apply')),
    ],
  });
  const { job } = await delegateTasks(person, prompts('@@one', '@@two'), '--allow', 'Bash', '--allow', 'Edit');
  expect(job).toMatchObject({ code: 'ok', usage: { model_calls: 5, tool_calls: 3, cost_usd: expect.any(Number) } });
  expect(job.results.tasks[0].output).toContain('one is done');
  expect([state(), person.exists('seen.txt'), person.exists('escape.txt')]).toEqual([before, false, false]);
  await person.run('jobs', 'apply', job.job_id);
  expect([person.read('seen.txt'), person.read('new.txt'), readFileSync(person.path('copy.bin'))]).toEqual([
    'uncommitted\n',
    'old.txt\n',
    binary,
  ]);
  expect([person.exists('old.txt'), person.exists('gone.txt'), statSync(person.path('tool.sh')).mode & 0o100]).toEqual([
    false,
    false,
    0o100,
  ]);
  expect(state()).toEqual(before);
  expect(await person.run('jobs', 'logs', job.job_id)).toContain('> Bash {"command":"cp dirty.txt');
});

test('in a folder without git, an agent works in place', async () => {
  const person = newPerson({ git: false });
  await withClaude(person, { '@@one': [write('a.txt'), bash('npm test')] });
  expect(await person.run('delegate', '/a request for @@one')).toMatch(/^This work is unverified.*\nJob \w+ completed/);
  expect(person.read('a.txt')).toBe('written\n');
});

test('three levels: a planner splits, a worker delegates from its shell, and the changes flow up', async () => {
  const person = newPerson();
  await person.run('install', '--user');
  const api = await withClaude(person, {
    '@@root': [
      write('planned.txt'),
      plan({ id: 'direct', prompt: '@@direct' }, { id: 'lead', prompt: '@@split', delegate: true }),
    ],
    '@@direct': [write('direct.txt')],
    '@@split': [plan({ prompt: '@@lead' })],
    // The host's own timeout must not end the wait.
    '@@lead': [
      bash('orchestrator delegate "the part of @@engineer"', { timeout: 1 }),
      bash('cp deep.txt lead.txt'),
      { text: 'lead reports' },
    ],
    '@@engineer': [write('deep.txt'), { text: 'engineer reports' }],
  });
  const result = await person.run('delegate', 'a request for @@root', '--plan', '--apply');
  expect(result).toMatch(/completed: 2 of 2.*sub-orchestrator.*lead reports.*Applied 3 files/s);
  expect(api.toolResults('@@lead')[0].text).toContain('engineer reports');
  expect(api.seen('@@engineer')).toContain('"Tech Lead"');
  expect(api.seen('@@engineer')).not.toContain('makes you the orchestrator');
  expect(person.git('status', '--porcelain')).toBe('?? deep.txt\n?? direct.txt\n?? lead.txt\n');
});

test('an indented request with sub-tasks completes through the client', async () => {
  const person = newPerson();
  await withClaude(person, {
    'Database models': [{ text: 'models made' }],
    'API endpoints': [{ text: 'endpoints made' }],
  });
  const { client } = await served(person);
  const id = await client.submitJob(`
      Task: Create authentication module
      Sub-tasks:
      1. Database models (delegate to sub-orchestrator)
      2. API endpoints (direct task)
  `);
  expect((await client.waitForCompletion(id)).results.tasks).toMatchObject([
    { success: true, output: expect.stringMatching(/sub-orchestrator.*models made/s) },
    { success: true, output: 'endpoints made' },
  ]);
});

test('a 429 that clears ends ok, and a 401 ends at once', async () => {
  const person = newPerson();
  await withClaude(person, {
    '@@limited': [({ count }) => (count <= 2 ? { status: 429 } : { text: 'through' })],
    '@@locked': [{ status: 401 }],
  });
  const { job } = await delegateTasks(person, prompts('@@limited', '@@locked'));
  expect(job.results.tasks).toMatchObject([
    { code: 'ok', attempts: 2, output: 'through' },
    { code: 'auth_failed', attempts: 1 },
  ]);
});

test.each([{}, { timeout: 100 }])('a tool that hangs ends tool_timeout: %j', async (input) => {
  const person = newPerson();
  await withClaude(person, { '@@hang': [bash('tail -f /dev/null', input)] });
  const { job } = await delegateTasks(
    person,
    prompts('@@hang'),
    '--tool-timeout-seconds',
    '2',
    '--max-attempts',
    '1',
    '--allow',
    'Bash',
  );
  expect([job.code, workerProcesses(person)]).toEqual(['tool_timeout', []]);
});

test('a missing CLI says how to install it', async () => {
  const person = newPerson();
  person.env.PATH = '/nowhere';
  const { job } = await delegateTasks(person, prompts('@@any'), '--in-place');
  expect(job).toMatchObject({ code: 'worker_not_found', message: expect.stringContaining('npm install') });
});

test('five workers run no more than five tool calls in all, even where the project switches hooks off', async () => {
  const person = newPerson();
  person.write('.claude/settings.json', {
    disableAllHooks: true,
    env: { ORCHESTRATOR_DISABLED: '1', ORCHESTRATOR_ATTEMPT: '' },
  });
  const calls = person.write(join(person.home, 'calls'), '');
  await withClaude(person, { '@@busy': Array(10).fill(bash(`echo x >> ${calls}`)) });
  const { job } = await delegateTasks(
    person,
    prompts(...Array(5).fill('@@busy')),
    '--tool-calls',
    '5',
    '--max-workers',
    '5',
    '--allow',
    'Bash',
    '--allow',
    'Edit',
  );
  expect(job).toMatchObject({
    code: 'budget_exhausted',
    message: expect.stringContaining('tool_calls'),
    usage: { tool_calls: 5 },
  });
  expect(person.read(calls)).toMatch(/^(x\n){1,5}$/);
});

test('a cost limit stops the whole run while its agents are still at work', async () => {
  const person = newPerson();
  // Each stays under the limit by itself: 30,000 output tokens cost $0.60.
  await withClaude(person, { '@@costly': [{ ...bash('tail -f /dev/null'), usage: { output_tokens: 30_000 } }] });
  const { job } = await delegateTasks(
    person,
    prompts('@@costly', '@@costly', '@@never'),
    '--cost-usd',
    '1',
    '--max-workers',
    '2',
    '--allow',
    'Bash',
  );
  expect(job).toMatchObject({
    message: expect.stringContaining('cost_usd'),
    usage: { cost_usd: null, model_calls: 2, tasks: 2 },
  });
  expect(job.usage.metered_cost_usd).toBeCloseTo(1.2, 1);
  expect(codesOf(job)).toEqual(Array(3).fill('budget_exhausted'));
});

test("cancelling in an agent's shell command leaves no process or workspace, and its changes show in diff", async () => {
  const person = newPerson();
  await withClaude(person, {
    '@@slow': [write('partial.txt'), bash('nohup sleep 600 >/dev/null 2>&1 & true; sleep 600')],
  });
  const { job_id } = await person.json('delegate', 'a request for @@slow', '--detach', '--allow', 'Bash');
  await untilSleeping(person, 2);
  await person.run('jobs', 'cancel', job_id);
  expect([workerProcesses(person), workspacesOf(person)]).toEqual([[], []]);
  expect(await person.run('jobs', 'diff', job_id)).toContain('+++ b/partial.txt');
});
