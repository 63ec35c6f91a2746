import { join } from 'node:path';
import { expect, test } from 'vitest';
import { codesOf, delegateTasks, servedPerson } from '../../support/jobs';
import { newPerson } from '../../support/person';

const commands = (count: number) => Array(count).fill({ run: 'true' });

test('an attempt without its task is refused, by the commands and by the API', async () => {
  const { person, server } = await servedPerson({ git: true });
  const { job_id } = await server.runJob([{ id: 'a', run: 'touch made.txt' }]);
  for (const action of ['apply', 'diff', 'logs']) {
    const refused = await person.cli(['jobs', action, job_id, '--attempt', '7']);
    expect(refused).toMatchObject({
      exitCode: 1,
      stdout: '',
      stderr: expect.stringContaining('--attempt needs --task'),
    });
    const missing = await person.cli(['jobs', action, job_id, '--task', 'a', '--attempt', '7']);
    expect(missing).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('no such') });
  }
  for (const [path, body] of [['apply', { attempt: 1 }], ['diff?attempt=1'], ['logs?attempt=1']]) {
    expect(await server.request(`/jobs/${job_id}/${path}`, body)).toMatchObject({
      status: 400,
      body: { error: { code: 'invalid_request', message: expect.stringMatching(/^attempt: it needs task/) } },
    });
  }
  expect((await server.request(`/jobs/${job_id}/apply`, { atempt: 1 })).status).toBe(400);
  expect(person.exists('made.txt')).toBe(false);
  await person.run('jobs', 'apply', job_id, '--task', 'a', '--attempt', '1');
  expect(person.exists('made.txt')).toBe(true);
});

test.each([
  ['serve --lease-seconds 5', '--lease-seconds needs --queue'],
  ['jobs tree ID --format mermaid --json', 'cannot be used with'],
])('%s is refused, as a flag would do nothing', async (line, cause) => {
  expect(await newPerson().cli(line.split(' '))).toMatchObject({ exitCode: 1, stderr: expect.stringContaining(cause) });
});

test('more tasks than the limit are refused before any starts', async () => {
  const person = newPerson({ git: false });
  const { exitCode, stderr } = await delegateTasks(person, Array(101).fill({ run: 'touch started' }));
  expect([exitCode, stderr]).toEqual([1, expect.stringMatching(/needs 101 tasks.*--max-tasks.* 100/)]);
  expect([person.exists('started'), (await person.json('jobs', 'list')).jobs]).toEqual([false, []]);
});

test('the tasks of child jobs count toward the limit, and a list that just fits runs', async () => {
  const { server } = await servedPerson();
  const submit = (body: object, tasks: number) =>
    server.request('/orchestrate', {
      request: 'the root request',
      ...body,
      config: { ...body.config, budget: { tasks } },
    });
  const nested = [{ prompt: 'a part', delegate: true, tasks: [...commands(2), { run: 'true', delegate: true }] }];
  const listed = 'Sub-tasks:\n1. one\n2. two (delegate to sub-orchestrator)';
  for (const [body, count] of [
    [{ tasks: nested }, 5],
    [{ request: listed }, 3],
    [{ tasks: [{ prompt: listed, delegate: true }] }, 4],
    [{ config: { enable_ai_analysis: true } }, 2],
  ]) {
    expect(await submit(body, count - 1)).toMatchObject({
      status: 400,
      body: { error: { code: 'invalid_request', message: expect.stringContaining(`needs ${count} tasks`) } },
    });
  }
  expect(await server.runJob(nested, { budget: { tasks: 5 } })).toMatchObject({ code: 'ok', usage: { tasks: 5 } });
});

test("a worker's child that needs more tasks than are left is refused, and the run goes on", async () => {
  const person = newPerson({ git: false });
  const child = person.write(join(person.home, 'child.json'), commands(3));
  const run = `orchestrator delegate "the child job" --tasks ${child} || echo by myself`;
  const { job } = await delegateTasks(person, [{ run }], '--max-tasks', '3');
  expect(codesOf(job)).toEqual(['ok']);
  expect(job.results.tasks[0].output).toMatch(/needs 3 tasks.*leaves it 2\nby myself/);
});
