import { once } from 'node:events';
import { chmodSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { History, historyFile } from '../../src/hook/history/history';
import { ROUTES } from '../../src/server/api/app';
import { Viewers } from '../../src/server/api/routing/viewers';
import { KEY, type Served } from '../support/coordinator';
import { served, servedPerson } from '../support/jobs';
import { enabledPerson, newPerson } from '../support/person';

const LINK = /^http:\/\/127\.0\.0\.1:\d+\/#ticket=[0-9a-f]{48}$/;

const redeem = (server: Served, ticket: string) =>
  fetch(`${server.url}/dashboard/key`, { method: 'POST', headers: { 'X-Ticket': ticket } });

async function viewerHeaders(server: Served) {
  const { ticket } = (await server.request('/dashboard/tickets', {})).body;
  return { 'X-API-Key': (await (await redeem(server, ticket)).json()).key };
}

// Elsewhere BROWSER is ignored, and a real one would open.
const linuxTest = test.runIf(process.platform === 'linux');

linuxTest('the command starts a coordinator and gives the browser a link that holds no key', async () => {
  const person = newPerson();
  const opened = join(person.home, 'opened');
  person.env.BROWSER = person.write(join(person.home, 'browser'), '#!/bin/sh\necho "$@" >> ~/opened\n');
  chmodSync(person.env.BROWSER, 0o755);
  expect(await person.run('dashboard', '--no-open')).toMatch(LINK);
  expect(await person.json('dashboard')).toEqual({ url: expect.stringMatching(LINK), expires_in_seconds: 60 });
  const { stdout, stderr } = await person.cli(['dashboard']);
  expect(stdout).toMatch(LINK);
  expect(stderr).toBe('The link works once, within 60 seconds.');
  await expect.poll(() => person.exists(opened) && person.read(opened)).toBe(`${stdout}\n`);
  expect(person.read(join(person.state, 'coordinator.log'))).toBe('');
});

test('a ticket is no key, and works once', async () => {
  const { server } = await servedPerson();
  const { ticket } = (await server.request('/dashboard/tickets', {})).body;
  expect((await server.request('/jobs', undefined, { 'X-API-Key': ticket })).status).toBe(401);
  const statuses = [];
  for (const given of ['', KEY, ticket, ticket]) statuses.push((await redeem(server, given)).status);
  expect(statuses).toEqual([401, 401, 200, 401]);
});

test('a ticket lasts a minute, and a key until it is unused for a day', () => {
  let now = 0;
  const viewers = new Viewers(() => now);
  const [early, late] = [viewers.newTicket(), viewers.newTicket()];
  now = 59_999;
  const key = viewers.redeem(early);
  now = 60_000;
  expect(() => viewers.redeem(late)).toThrow('has expired');
  const admitted = [23, 23, 24].map((hours) => {
    now += hours * 3_600_000;
    return viewers.admit(key);
  });
  expect(admitted).toEqual([true, true, false]);
});

test("of all the routes, a page's key opens only those that read or cancel", async () => {
  const { server } = await servedPerson();
  const headers = await viewerHeaders(server);
  const open = [];
  for (const { method, path } of ROUTES) {
    const { status } = await fetch(`${server.url}/api/v1${path.replace(/\{\w+\}/g, 'x')}`, { method, headers });
    if (status !== 403) open.push(`${method} ${path}`);
  }
  expect(open.sort()).toEqual([
    'get /dashboard/pulse',
    'get /jobs',
    'get /jobs/{id}/diff',
    'get /jobs/{id}/logs',
    'get /jobs/{id}/tree',
    'get /sessions',
    'get /sessions/{id}/decisions',
    'post /jobs/{id}/cancel',
  ]);
});

test('a worker gets neither a link nor the sessions', async () => {
  const { server } = await servedPerson();
  const ask = `fetch(process.env.ORCHESTRATOR_API_URL + "/api/v1/sessions",
    { headers: { "X-API-Key": process.env.ORCHESTRATOR_API_KEY } }).then((reply) => console.log(reply.status))`;
  const { results } = await server.runJob([{ run: 'orchestrator dashboard --no-open' }, { run: `node -e '${ask}'` }]);
  expect(results.tasks.map(({ output }) => output.trim())).toEqual([expect.stringContaining('only the owner'), '403']);
});

test('another site or host name gets nothing, with or without a key', async () => {
  const { server } = await servedPerson();
  const { port } = new URL(server.url);
  const ask = async (path: string, headers: Record<string, string>, method = 'GET') => {
    const [reply] = await once(request(server.url + path, { method, headers, agent: false }).end(), 'response');
    reply.resume();
    expect(Object.keys(reply.headers).filter((name) => name.startsWith('access-control'))).toEqual([]);
    expect(reply.headers['content-security-policy']).toMatch(/^default-src 'none'.*frame-ancestors 'none'/);
    return reply.statusCode;
  };
  const foreign = [{ Host: `site.invalid:${port}` }, { Origin: 'http://127.0.0.1:1' }, { Origin: 'null' }];
  for (const path of ['/', '/dashboard/main.js', '/health', '/api/v1/jobs']) {
    for (const headers of foreign) expect(await ask(path, { 'X-API-Key': KEY, ...headers })).toBe(403);
    expect(await ask(path, { Origin: 'http://site.invalid' }, 'OPTIONS')).toBe(403);
    expect(await ask(path, { 'X-API-Key': KEY, Host: `localhost:${port}` })).toBe(200);
  }
});

test("a long session's decisions come a page at a time, each once", async () => {
  const person = await enabledPerson();
  const server = await served(person);
  expect((await server.request('/sessions/none/decisions')).status).toBe(404);
  const id = 'an odd/id?';
  await person.bash('git status', { session_id: id });
  const history = new History(historyFile(person.env));
  const call = history.database.prepare('SELECT * FROM calls').get();
  for (let index = 0; index < 300; index++) history.record(call);
  history.close();
  expect((await server.request('/sessions')).body.sessions).toMatchObject([{ id, project: person.project }]);
  const path = `/sessions/${encodeURIComponent(id)}/decisions`;
  const latest = (await server.request(path)).body;
  expect(latest.decisions.map((each) => each.id)).toEqual(Array.from({ length: 300 }, (_, index) => index + 2));
  const older = (await server.request(`${path}?cursor=${latest.next_cursor}`)).body;
  expect(older).toMatchObject({ decisions: [{ id: 1 }], next_cursor: null });
});
