import { readdirSync, readFileSync, statSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { KEY } from '../../support/coordinator';
import { delegateTasks, served, servedPerson, untilSleeping } from '../../support/jobs';
import { newPerson } from '../../support/person';

const request = 'a long enough request';
const error = (status, code, cause) => ({ status, body: { error: { code, message: expect.stringContaining(cause) } } });
const nested = (depth) => (depth === 0 ? { run: 'x' } : { run: 'x', delegate: true, tasks: [nested(depth - 1)] });

test('bad input gets a typed error that names the cause, and leaves nothing', async () => {
  const { server } = await servedPerson();
  const invalid = [
    [{ request: '  short  ' }, 'request: expected at least 10'],
    [{ request, config: { max_workers: 0 } }, 'config.max_workers'],
    [{ request, config: { max_workers: 11 } }, 'from 1 to 10'],
    [{ request, config: { max_recursion_depth: 6 } }, 'config.max_recursion_depth'],
    [{ request, config: { budget: { dollars: 1 } } }, 'dollars'],
    [{ request, config: { cwd: 'nowhere' } }, 'config.cwd'],
    [{ request, config: { model: '--dangerous' } }, 'config.model'],
    [{ request, tasks: [] }, 'tasks'],
    [{ request, tasks: [{ run: 'a', prompt: 'b' }] }, 'tasks[0]: expected either'],
    [{ request, tasks: [{ run: 'a', tasks: [{ run: 'b' }] }] }, 'tasks[0].tasks'],
    [
      {
        request,
        tasks: [
          { id: 1, run: 'a' },
          { id: '1', run: 'b' },
        ],
      },
      'used twice',
    ],
    [{ request, tasks: [{ run: 'a', after: ['b'] }] }, 'no task "b"'],
    [
      {
        request,
        tasks: [
          { id: 'a', run: 'a', after: ['b'] },
          { id: 'b', run: 'b', after: ['a'] },
        ],
      },
      'cycle',
    ],
    [{ request, tasks: [nested(40)] }, 'nested deeper'],
    ['{"request": ', 'not valid JSON'],
  ];
  for (const [body, cause] of invalid)
    expect(await server.request('/orchestrate', body)).toEqual(error(400, 'invalid_request', cause));
  expect(await server.request('/orchestrate', { request, config: { current_depth: 4 } })).toEqual(
    error(422, 'depth_exceeded', 'current_depth'),
  );
  expect(await server.request('/orchestrate', { request, config: { parent_job_id: 'x' } })).toEqual(
    error(404, 'not_found', 'parent_job_id'),
  );
  await expect(server.client.submitJob('x'.repeat(1024 * 1024))).rejects.toMatchObject({
    code: 'payload_too_large',
    status: 413,
  });
  expect(await server.request('/orchestrate', { request }, {})).toEqual(error(401, 'auth_failed', 'missing'));
  expect(await server.request('/jobs', undefined, { 'X-API-Key': `${KEY}x` })).toEqual(
    error(401, 'auth_failed', 'wrong'),
  );
  expect(await server.request('/jobs/nope/status')).toEqual(error(404, 'not_found', 'no job nope'));
  expect(await server.request('/nope')).toEqual(error(404, 'not_found', 'route'));
  expect((await server.request('/jobs')).body).toEqual({ jobs: [], next_cursor: null });
});

test("a worker's token is good only for its own subtree and attempt", async () => {
  const { person, server } = await servedPerson({ git: true });
  const tasks = ['a', 'b'].map((id) => ({ id, run: `printf %s "$ORCHESTRATOR_API_KEY" > "$HOME/${id}"; sleep 600` }));
  const root = await server.client.submitJob(request, { tasks });
  await untilSleeping(person, 2);
  const as = (name: string, path: string, body?: object) =>
    server.request(path, body, { 'X-API-Key': person.read(join(person.home, name)) });
  const child = { request: 'the child request', tasks: [{ run: 'true' }] };
  const { job_id } = (await as('a', '/orchestrate', child)).body;
  expect((await as('a', '/jobs')).body.jobs).toMatchObject([{ job_id, depth: 1 }]);
  expect(await as('b', `/jobs/${job_id}/results`)).toEqual(error(403, 'permission_denied', 'subtree'));
  expect(await as('a', `/jobs/${root}/cancel`, {})).toEqual(error(403, 'permission_denied', 'subtree'));
  expect(await as('a', `/jobs/${job_id}/apply`, {})).toEqual(error(403, 'permission_denied', 'owner'));
  expect(await as('a', '/orchestrate', { ...child, env: {} })).toEqual(error(403, 'permission_denied', 'env'));
  for (const config of [{ cwd: '/' }, { in_place: true }, { allowed_tools: ['Bash'] }, { parent_job_id: job_id }]) {
    expect(await as('b', '/orchestrate', { ...child, config })).toEqual(
      error(403, 'permission_denied', Object.keys(config)[0]),
    );
  }
  await server.client.cancelJob(root);
  expect(await as('a', '/jobs')).toEqual(error(401, 'auth_failed', 'ended'));
});

test('the same Idempotency-Key gives one job, and cannot be used for another', async () => {
  const { server } = await servedPerson({ git: true });
  const send = (run: string) =>
    server.request('/orchestrate', { request, tasks: [{ run }] }, { 'X-API-Key': KEY, 'Idempotency-Key': 'k' });
  const replies = await Promise.all([1, 2, 3].map(() => send('true')));
  expect(new Set(replies.map(({ body }) => body.job_id)).size).toBe(1);
  expect(await send('false')).toEqual(error(409, 'conflict', 'Idempotency-Key'));
});

test('the list is paged, events end with the results, and the document describes the routes', async () => {
  const { person, server } = await servedPerson();
  const get = (path: string) => fetch(server.url + path, { headers: { 'X-API-Key': KEY } });
  const first = (await server.runJob([{ run: 'true' }])).job_id;
  const second = await server.client.submitJob(request, { tasks: [{ run: 'until [ -e go ]; do sleep 0.02; done' }] });
  const events = await get(`/api/v1/jobs/${second}/events`);
  person.write('go', '');
  expect(await events.text()).toMatch(/^event: status\n.*event: end\ndata: .*"status":"completed"/s);
  expect((await server.request('/jobs?limit=1')).body).toMatchObject({
    jobs: [{ job_id: second }],
    next_cursor: second,
  });
  expect((await server.request(`/jobs?cursor=${second}`)).body).toMatchObject({
    jobs: [{ job_id: first }],
    next_cursor: null,
  });
  const document = await (await get('/openapi.json')).json();
  expect(document.paths['/api/v1/jobs/{id}/status'].get.responses[200]).toBeDefined();
  expect(document.components.schemas.Submission.properties.request.minLength).toBe(10);
  expect((await fetch(`${server.url}/health`)).status).toBe(200);
  expect((await fetch(`${server.url}/openapi.json`)).status).toBe(401);
});

test("a worker has the submitter's environment, and neither that nor a key reaches the disk", async () => {
  const person = newPerson();
  Object.assign(person.env, {
    ORCHESTRATOR_API_KEY: KEY,
    PLAIN: 'plain-value-never-stored',
    MY_TOKEN: 'secret-of-no-known-shape',
  });
  const run = `[ "$PLAIN" ] && [ "$ORCHESTRATOR_API_KEY" != "$(cat "$HOME/key")" ] && echo "$MY_TOKEN $ORCHESTRATOR_API_KEY" && cat "$HOME/key"`;
  person.write(join(person.home, 'key'), KEY);
  const { job } = await delegateTasks(person, [{ run }]);
  expect(job.results.tasks).toMatchObject([{ code: 'ok', output: '[redacted] [redacted]\n[redacted]' }]);
  const files = readdirSync(person.state, { recursive: true }).map((name) => join(person.state, name));
  for (const file of files.filter((each) => statSync(each).isFile() && !each.endsWith('coordinator.json'))) {
    // Compiled code holds the keys' prefix as a constant.
    const key = file.endsWith('.code') ? /sk-orch-[0-9a-f]{8}/ : /sk-orch-/;
    for (const secret of [key, /plain-value|no-known-shape/])
      expect(readFileSync(file, 'latin1'), file).not.toMatch(secret);
  }
  for (const name of readdirSync(person.state)) expect(statSync(join(person.state, name)).mode & 0o077, name).toBe(0);
});

test("a stranger on a dead coordinator's port gets no key and no environment", async () => {
  const { person, server } = await servedPerson();
  await server.stop('SIGKILL');
  const seen = [];
  const stranger = createServer((incoming, response) => {
    seen.push([incoming.method, incoming.headers['x-api-key']]);
    response.end('{"status":"ok","proof":"guess"}');
  }).listen(new URL(server.url).port, '127.0.0.1');
  onTestFinished(() => void stranger.close());
  expect((await delegateTasks(person, [{ run: 'true' }])).exitCode).toBe(0);
  expect(seen).toEqual([['GET', undefined]]);
});

test('commands at once start one coordinator, which makes way for serve when idle, and a second serve is refused', async () => {
  const person = newPerson();
  await Promise.all([1, 2, 3, 4].map(() => person.run('jobs', 'list')));
  const server = await served(person);
  expect(await person.cli(['serve'])).toMatchObject({ exitCode: 1, stderr: expect.stringContaining(server.url) });
  const named = { ORCHESTRATOR_API_URL: server.url, ORCHESTRATOR_API_KEY: KEY };
  expect((await person.cli(['jobs', 'list'], { env: named })).stdout).toContain('No jobs');
  expect((await person.cli(['jobs', 'list'], { env: { ORCHESTRATOR_API_URL: 'file:///x' } })).stderr).toContain(
    'http or https',
  );
  expect((await newPerson().cli(['serve'], { env: { ORCHESTRATOR_API_KEY: 'short' } })).stderr).toContain('sk-orch-');
});
