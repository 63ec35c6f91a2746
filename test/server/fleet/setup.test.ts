import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { KEY } from '../../support/coordinator';
import { freePort, PASSWORD } from '../../support/fleet';
import { delegateTasks, describeWithRedis, served } from '../../support/jobs';
import { newPerson } from '../../support/person';
import { PACKAGE, type Scratch } from '../../support/scratch';
import { newFleet } from './support';

const NAME_OF_DELIVERY = "return redis.call('hget', redis.call('keys', '*:delivery-*')[1], 'name')";

async function refusal(person: Scratch, args: string[], key = KEY) {
  const { exitCode, stdout, stderr } = await person.cli(args, { env: { ORCHESTRATOR_API_KEY: key } });
  expect({ exitCode, stdout }).toEqual({ exitCode: 1, stdout: '' });
  expect(stderr).not.toMatch(/hunter2|of-redis|0123456789abcdef|\n +at /);
  return stderr;
}

test('the embedded coordinator and the CLI hold none of BullMQ', () => {
  for (const name of ['coordinator.cjs', 'cli.cjs', 'hook.cjs'])
    expect(readFileSync(join(PACKAGE, 'dist', `${name}.map`), 'utf8')).not.toMatch(/node_modules\/(bullmq|ioredis)/);
});

test('a bad queue URL, a Redis that is down and a network without TLS are refused', async () => {
  const person = newPerson();
  const down = `redis://:hunter2@127.0.0.1:${await freePort()}`;
  for (const url of ['http://:hunter2@127.0.0.1', 'redis://:hunter2%@127.0.0.1', 'hunter2', `${down}/first`])
    expect(await refusal(person, ['serve', '--queue', url])).toContain('--queue: expected redis://');
  expect(await refusal(person, ['serve', '--queue', down])).toMatch(/queue at redis:..127.0.0.1:\d+ .*ECONNREFUSED/);
  expect(await refusal(person, ['serve', '--host', '127.0.0.2'])).toContain('needs --tls-cert and --tls-key');
  expect(await refusal(person, ['serve', '--tls-key', 'key.pem'])).toContain('go together');
  expect(await refusal(person, ['serve', '--tls-key', 'no.pem', '--tls-cert', 'no.pem'])).toContain('ENOENT');
  const worker = (api: string) => refusal(person, ['worker', '--queue', down, '--api', api]);
  expect(await worker('http://127.0.0.2:1')).toContain('needs https');
  expect(await worker('http://me:hunter2@127.0.0.1:1')).toContain('without a password');
  expect(await worker(`http://127.0.0.1:${await freePort()}`)).toContain('cannot be reached');
  expect(await worker((await served(person)).url)).toContain('runs without --queue');
});

describeWithRedis('setting up a fleet', () => {
  test("a wrong key or password is refused, and so is what a worker shouldn't send", async () => {
    const { person, redis, server } = await newFleet();
    const worker = (queue: string, key?: string) =>
      refusal(person, ['worker', '--queue', queue, '--api', server.url], key);
    expect(await worker(redis.url, `${KEY}x`)).toContain('the key is wrong');
    expect(await worker(`redis://:hunter2@127.0.0.1:${redis.port}`)).toContain('WRONGPASS');
    expect(await worker(`redis://127.0.0.1:${redis.port}`)).toContain('NOAUTH');
    expect(await worker(`${redis.url}/99`)).toContain('DB index is out of range');
    expect(await worker(`${redis.url}/1`)).toContain('uses another Redis or database');
    expect((await server.request('/fleet', { version: '0.0.0' })).body.error.message).toContain('workers must be too');

    const jobId = await server.client.submitJob('claimed by hand', { tasks: [{ run: 'true' }] });
    const ask = (action: string, body: object) => server.request(`/fleet/${id}/${action}`, body);
    const id = execFileSync(
      'redis-cli',
      ['-u', redis.url.replace('//:', '//default:'), '--no-auth-warning', 'eval', NAME_OF_DELIVERY, '0'],
      { encoding: 'utf8' },
    ).trim();
    const { version } = await (await fetch(`${server.url}/health`)).json();
    const claims = [];
    for (const holder of ['one', 'two', 'one']) claims.push((await ask('claim', { holder, version })).body.grant);
    expect(claims.map((grant) => grant?.spec.jobId)).toEqual([jobId, undefined, jobId]);
    const asTask = { 'X-API-Key': claims[0].spec.token };
    expect((await server.request('/fleet', { version }, asTask)).status).toBe(403);
    const report = (holder: string, outcome?: object) => ask('report', { holder, offset: 0, messages: [], outcome });
    expect((await report('two')).status).toBe(409);
    expect((await report('one', { code: 'ok', output: '', result: '--output=x' })).status).toBe(400);
    const upload = await server.request(`/fleet/${id}/upload?holder=one&commit=${'a'.repeat(40)}`, 'not a bundle');
    expect(upload).toMatchObject({ status: 400, body: { error: { message: expect.stringContaining('git') } } });
    await report('one', { code: 'ok', output: 'by hand' });
    expect((await server.client.waitForCompletion(jobId)).results.tasks).toMatchObject([{ output: 'by hand' }]);
  });

  test("a remote task has its machine's environment less our secrets, and one in place stays with its folder", async () => {
    const { person, redis, addWorker } = await newFleet();
    const secrets = { ORCHESTRATOR_QUEUE_URL: redis.url, COPY: `${redis.url}/1`, AUTH: PASSWORD, SAME_KEY: KEY };
    const { machine, lines } = await addWorker({ env: { ...secrets, WHOSE: 'the worker' } });
    Object.assign(person.env, secrets, { WHOSE: 'the submitter', ORCHESTRATOR_API_KEY: KEY });
    const tasks = [{ run: 'echo "$WHOSE$ORCHESTRATOR_QUEUE_URL$COPY$AUTH$SAME_KEY"' }];
    expect((await delegateTasks(person, tasks)).job.results.tasks[0].output).toBe('the worker');
    expect((await delegateTasks(person, tasks, '--in-place')).job.results.tasks[0].output).toBe('the submitter');
    const files = [person, machine].flatMap(({ state }) =>
      readdirSync(state, { recursive: true }).map((name) => join(state, name)),
    );
    const stored = files
      .filter((file) => statSync(file, { throwIfNoEntry: false })?.isFile())
      .map((file) => readFileSync(file, 'latin1'));
    expect([...stored, ...lines].filter((text) => text.includes('of-redis') || text.includes(KEY))).toEqual([]);
  });

  test('over TLS a worker delegates, the local CLI needs no certificate, and a stranger is not trusted', async () => {
    const person = newPerson();
    const [cert, key] = ['cert.pem', 'key.pem'].map((name) => join(person.home, name));
    const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 -subj /CN=test';
    const names = ['-addext', 'subjectAltName=IP:127.0.0.2'];
    execFileSync('openssl', [...request.split(' '), ...names, '-out', cert, '-keyout', key], { stdio: 'pipe' });
    const args = ['--host', '127.0.0.2', '--tls-cert', cert, '--tls-key', key];
    const { redis, server, addWorker } = await newFleet({ person, args });
    expect(server.url).toMatch(/^https:\/\/127.0.0.2:\d+$/);
    expect(await refusal(person, ['worker', '--queue', redis.url, '--api', server.url])).toMatch(/self.signed/);
    await addWorker({ env: { NODE_EXTRA_CA_CERTS: cert } });
    const child = person.write(join(person.home, 'child.json'), [{ run: 'echo secure > child.txt' }]);
    await delegateTasks(person, [{ run: `orchestrator delegate "the child job" --tasks ${child}` }], '--apply');
    expect(person.read('child.txt')).toBe('secure\n');
  });
});
