import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { inspect } from 'node:util';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { built, KEY } from '../support/coordinator';
import { servedPerson } from '../support/jobs';
import { PACKAGE } from '../support/scratch';

const { RecursiveOrchestratorClient: Client, OrchestratorError } = built;
const request = 'a long enough request';

async function listening(handler) {
  const server = createServer(handler).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return { server, apiUrl: `http://127.0.0.1:${server.address().port}` };
}

test.each([
  [{ apiUrl: 'file:///etc/passwd' }, 'apiUrl'],
  [{ apiUrl: 'http://me:secret@127.0.0.1' }, 'apiUrl'],
  [{ apiKey: 'sk-orch-short' }, 'apiKey'],
  [{ apiKey: undefined }, 'apiKey'],
  [{ timeoutMs: 0 }, 'timeoutMs'],
  [{ maxRetries: -1 }, 'maxRetries'],
])('%j is refused', (options, field) => {
  const make = () => new Client({ apiUrl: 'http://127.0.0.1', apiKey: KEY, ...options });
  expect(make).toThrow(expect.objectContaining({ code: 'invalid_request', message: expect.stringContaining(field) }));
});

test('a lost reply and a 503 do not make it submit twice', async () => {
  const { server } = await servedPerson();
  let sent = 0;
  const { apiUrl } = await listening(async (incoming, response) => {
    const headers = { 'X-API-Key': KEY, 'Idempotency-Key': incoming.headers['idempotency-key'] };
    const { body } = await server.request('/orchestrate', await text(incoming), headers);
    sent += 1;
    if (sent === 1) response.destroy();
    else response.writeHead(sent === 2 ? 503 : 200, { 'Retry-After': '0.01' }).end(JSON.stringify(body));
  });
  using client = new Client({ apiUrl, apiKey: KEY });
  const id = await client.submitJob(request, { tasks: [{ run: 'true' }] });
  expect([sent, (await server.request('/jobs')).body.jobs.map((job) => job.job_id)]).toEqual([3, [id]]);
});

test('errors are typed and never hold the key, a refusal is not retried, and the connection is reused', async () => {
  const { server, apiUrl } = await listening((incoming, response) => {
    if (incoming.url.includes('silent')) return;
    if (incoming.url.includes('moved')) return response.writeHead(302, { Location: '/elsewhere' }).end();
    response
      .writeHead(401)
      .end(JSON.stringify({ error: { code: 'auth_failed', message: `bad ${incoming.headers['x-api-key']}` } }));
  });
  const counts = { connection: 0, request: 0 };
  for (const event of Object.keys(counts)) server.on(event, () => counts[event]++);
  using client = new Client({ apiUrl, apiKey: KEY });
  const error = await client.getResults('a').catch((thrown) => thrown);
  expect(error).toBeInstanceOf(OrchestratorError);
  expect(error).toMatchObject({ code: 'auth_failed', status: 401 });
  expect(inspect([error, client], { depth: 9, showHidden: true })).not.toContain(KEY);
  await expect(client.getResults('moved')).rejects.toMatchObject({ status: 302 });
  expect(counts).toEqual({ connection: 1, request: 2 });
  using hasty = new Client({ apiUrl, apiKey: KEY, timeoutMs: 20, maxRetries: 1 });
  await expect(hasty.getResults('silent')).rejects.toMatchObject({ code: 'timeout' });
});

test('pollJob yields each change, and a signal or closing ends a wait but not the job', async () => {
  const { person, server } = await servedPerson();
  const client = new Client({ apiUrl: server.url, apiKey: KEY });
  const id = await client.submitJob(request, {
    config: { max_workers: 1 },
    tasks: [{ run: 'until [ -e go ]; do sleep 0.02; done' }, { run: 'exit 3' }],
  });
  await expect(client.waitForCompletion(id, { signal: AbortSignal.timeout(20) })).rejects.toMatchObject({
    code: 'cancelled',
  });
  const waiting = client.waitForCompletion(id);
  client.close();
  await expect(waiting).rejects.toMatchObject({ code: 'cancelled', message: 'the client is closed' });
  const statuses = [];
  for await (const status of server.client.pollJob(id)) {
    statuses.push(status);
    person.write('go', '');
  }
  expect(statuses[0]).toMatchObject({ status: 'running', progress: { total: 2, running: 1, ended: 0 }, results: null });
  expect(statuses.at(-1)).toMatchObject({ status: 'failed', code: 'task_failed', progress: { ended: 2, ok: 1 } });
});

test('a script uses the blocking client and the classifier, loads no SQLite, and exits by itself', async () => {
  const { person, server } = await servedPerson();
  const script = `
    import { RecursiveOrchestratorSyncClient, classifyCommand, classifyToolCall } from 'orchestrator-guard';
    const client = new RecursiveOrchestratorSyncClient({ apiUrl: '${server.url}', apiKey: '${KEY}' });
    console.log(client.waitForCompletion(client.submitJob('${request}', { tasks: [{ run: 'echo hello' }] })).results.tasks[0].output);
    try { client.submitJob('short') } catch (error) { console.log(error.name, error.code) }
    console.log(classifyCommand('rm x').class, classifyToolCall({ tool_name: 'Read' }).class);
    console.log(process.report.getReport().sharedObjects.some((file) => file.includes('sqlite3.node')));`;
  const { stdout } = await execa(process.execPath, ['--input-type=module', '-e', script], {
    cwd: PACKAGE,
    env: person.env,
    extendEnv: false,
  });
  expect(stdout.split('\n')).toEqual(['hello', 'OrchestratorError invalid_request', 'blocked single-lookup', 'false']);
});
