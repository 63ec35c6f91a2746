import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { codesOf, delegateTasks, servedPerson, workspacesOf } from '../support/jobs';
import { newPerson } from '../support/person';
import { BIN } from '../support/scratch';

test('changes flow along after and up from children, and reach the tree only on apply', async () => {
  const person = newPerson();
  person.write('sub/seen.txt', 'uncommitted\n');
  const child = person.write(join(person.home, 'child.json'), [{ run: 'cat second.txt own.txt > child.txt' }]);
  const { job } = await delegateTasks(person, [
    { id: 'a', run: 'cp sub/seen.txt first.txt' },
    { id: 'b', after: ['a'], run: 'mv first.txt second.txt', delegate: true },
    {
      after: ['b'],
      run: `echo own > own.txt; orchestrator delegate "the child job" --tasks ${child} && cp child.txt last.txt`,
    },
  ]);
  expect(job.changes).toEqual({
    count: 4,
    files: ['child.txt', 'last.txt', 'own.txt', 'second.txt'],
    applied: false,
    discarded: false,
    builds_on: [],
    passed_over: [],
  });
  expect([person.git('status', '--porcelain'), workspacesOf(person)]).toEqual(['?? sub/\n', []]);
  expect(await person.run('jobs', 'list')).toMatch(/completed +\(unapplied\) the root request/);
  expect(await person.run('jobs', 'diff', job.job_id, '--task', 'a')).toContain('+++ b/first.txt');
  expect(await person.run('jobs', 'apply', job.job_id)).toContain('Applied 4 files');
  expect(person.read('last.txt')).toBe('uncommitted\nown\n');
  expect(await person.run('jobs', 'apply', job.job_id)).toContain('nothing to apply');
});

test('a clash between tasks is retried on the new base or kept apart, and one with the person applies nothing', async () => {
  const person = newPerson();
  const tasks = ['one', 'two'].map((word) => ({ run: `echo ${word} >> shared.txt; touch ${word}` }));
  const single = await delegateTasks(person, tasks, '--max-attempts', '1');
  expect(codesOf(single.job).sort()).toEqual(['conflict', 'ok']);
  expect((await person.json('jobs', 'diff', single.job.job_id)).changes).toMatchObject([
    { kept_apart: false },
    { kept_apart: true, code: 'conflict' },
  ]);
  const { job } = await delegateTasks(person, tasks);
  person.write('shared.txt', 'mine\n');
  expect(await person.cli(['jobs', 'apply', job.job_id])).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('shared.txt'),
  });
  expect(person.git('status', '--porcelain')).toBe('?? shared.txt\n');
  person.git('clean', '--force');
  await person.run('jobs', 'apply', job.job_id);
  expect(person.read('shared.txt').trim().split('\n').sort()).toEqual(['one', 'two']);
});

test('worker.setup prepares a workspace', async () => {
  const person = newPerson();
  person.write('.gitignore', 'deps\n');
  const tasks = [{ run: 'cp deps made.txt' }];
  expect((await delegateTasks(person, tasks)).exitCode).toBe(1);
  await person.run('config', 'set', 'worker.setup', 'echo ready > deps');
  expect(await delegateTasks(person, tasks, '--apply')).toMatchObject({
    stderr: '',
    job: { changes: { files: ['made.txt'], applied: true } },
  });
  expect(person.read('made.txt')).toBe('ready\n');
});

test("a cloned repository's settings can neither name a program nor raise a limit", async () => {
  const person = newPerson();
  person.write('.orchestrator/config.json', {
    worker: { setup: 'touch "$HOME/ran"', allowed_tools: ['Bash'], bypass_permissions: true },
    orchestrator_api_url: 'http://127.0.0.1:9',
    delegation: { route: 'jobs' },
    workers_by_depth: [99],
    budget: { cost_usd: 1000, tasks: 7 },
  });
  const { job } = await delegateTasks(person, [{ run: 'true' }]);
  expect((await person.json('jobs', 'tree', job.job_id)).budget).toMatchObject({ cost_usd: 10, tasks: 7 });
  expect(person.exists(join(person.home, 'ran'))).toBe(false);
  expect((await person.json('config', 'show')).settings).toMatchObject({
    worker: { allowed_tools: [], bypass_permissions: false },
    delegation: { route: 'native' },
    workers_by_depth: [10, 8, 5, 3, 2, 1],
  });
  expect((await person.cli(['config', 'set', 'worker.setup', 'x', '--team'])).stderr).toContain(
    'only from your own settings',
  );
  person.write('.orchestrator/config.json', { budget: { cost_usd: 'one' } });
  expect((await delegateTasks(person, [{ run: 'true' }])).stderr).toContain('budget.cost_usd');
});

test("the short result fits an agent's context, and others' text stays text", async () => {
  const person = newPerson({ git: false });
  const noisy = { run: String.raw`printf '\033]0;title\007'; seq 5000` };
  const tasks = [...Array(12).fill(noisy), { id: 'bad', run: 'seq 5000; echo "the <b>cause</b>"; exit 1' }];
  const file = person.write('tasks.json', `\ufeff// as saved\r\n${JSON.stringify(tasks).replace(/]$/, ',]')}`);
  const { stdout, exitCode } = await person.cli(['delegate', '-', '--tasks', file], { input: 'say "]; <script>' });
  expect([exitCode, stdout.length < 2000]).toEqual([1, true]);
  const [, id] = /the <b>cause<\/b>.*orchestrator jobs show (\w+)$/s.exec(stdout);
  for (const command of ['show', 'logs', 'tree']) expect(await person.run('jobs', command, id)).not.toContain('\u001b');
  expect(await person.run('jobs', 'logs', id, '--task', 'bad')).toMatch(/^== task bad, attempt 1: task_failed\n1\n2\n/);
  expect(await person.run('jobs', 'tree', id, '--format', 'mermaid')).toMatch(
    /^flowchart TD\n {2}n0\["CTO \w+<br\/>say #34;#93;#59; #60;script#62;<br\/>task#95;failed"]\n {2}n0 --> n1/,
  );
  expect((await person.cli(['jobs', 'diff', id])).stderr).toContain('worked in place');
});

test('prune keeps unapplied changes until it is asked', async () => {
  const person = newPerson();
  const ids = [];
  for (const run of ['true', 'touch a', 'touch b; false'])
    ids.push((await delegateTasks(person, [{ run }])).job.job_id);
  expect((await person.json('jobs', 'prune', '--older-than', '1')).removed).toEqual([]);
  expect(await person.json('jobs', 'prune')).toEqual({ removed: [ids[0]], kept_unapplied: ids.slice(1) });
  await person.run('jobs', 'apply', ids[2], '--task', '1');
  expect(person.exists('b')).toBe(true);
  expect(await person.run('jobs', 'prune', '--unapplied')).toBe('Removed 2 runs.');
});

test('on a terminal, a live tree is drawn', async () => {
  const person = newPerson({ git: false });
  person.write('tasks.json', [{ id: 'slow', run: 'until [ -e go ]; do sleep 0.02; done' }]);
  const line = `stty cols 80 rows 24; node ${BIN} delegate "watch this one" --tasks tasks.json`;
  const terminal = execa('script', ['-qec', line, '/dev/null'], {
    cwd: person.project,
    env: { ...person.env, NO_COLOR: '1' },
    extendEnv: false,
  });
  terminal.stdout.on('data', (chunk) => String(chunk).includes('● slow') && person.write('go', ''));
  expect((await terminal).stdout).toMatch(/● slow.*✔ slow.*completed/s);
});

test.each([
  [['delegate', 'short'], 'at least 10'],
  [['delegate', 'a long enough request', '--max-workers', '11'], 'from 1 to 10'],
  [['delegate', 'a long enough request', '--tasks', 'nowhere.json'], 'no file nowhere.json'],
  [['delegate', 'a long enough request', '--apply', '--detach'], 'cannot be used with'],
  [['jobs', 'wait', 'nope'], 'not_found'],
])('%j fails, naming the cause', async (args, cause) => {
  expect(await newPerson().cli(args)).toMatchObject({
    exitCode: 1,
    stdout: '',
    stderr: expect.stringContaining(cause),
  });
});

test('the changes of a job that the owner hangs under another flow up', async () => {
  const { person, server } = await servedPerson({ git: true });
  const parent = await server.client.submitJob('the parent job', {
    tasks: [{ run: 'until [ -e "$HOME/go" ]; do sleep 0.02; done; touch own' }],
  });
  await server.runJob([{ run: 'touch hung' }], { parent_job_id: parent });
  person.write(join(person.home, 'go'), '');
  expect((await server.client.waitForCompletion(parent)).changes.files).toEqual(['hung', 'own']);
});
