import { join } from 'node:path';
import { expect, test } from 'vitest';
import { workerProcesses } from '../../support/coordinator';
import { codesOf, describeWithRedis, redisFor, served, untilSleeping } from '../../support/jobs';
import { leftOn, newFleet, newNetwork, SHORT_LEASE } from './support';

const ONE_OF_TWO = [{ run: 'echo one | tee one.txt' }, { run: 'sleep 600', after: ['1'] }];
const ONE_KEPT = [
  { code: 'ok', output: 'one', attempts: 1 },
  { code: 'worker_lost', attempts: 1 },
];

/** A job whose first task has ended, and whose second is running on the one worker. */
async function interruptible(options?: { lease: number }) {
  const fleet = await newFleet(options);
  const worker = await fleet.addWorker();
  const id = await fleet.server.client.submitJob('to be interrupted', { tasks: ONE_OF_TWO });
  await untilSleeping(worker.machine, 1);
  return { ...fleet, ...worker, id };
}

describeWithRedis('a fleet under faults', () => {
  test('a killed worker loses only its running task, and the next clears its workspace', async () => {
    const { server, addWorker, machine, signal, id } = await interruptible({ lease: SHORT_LEASE });
    signal('SIGKILL');
    const job = await server.client.waitForCompletion(id);
    expect(job).toMatchObject({ results: { tasks: ONE_KEPT }, changes: { files: ['one.txt'] } });
    expect(job.message).toMatch(/its worker, .*:\d+, was silent for 5 s/);
    await expect.poll(() => workerProcesses(machine)).toEqual([]);
    await addWorker({ machine });
    expect(leftOn(machine)).toEqual([]);
  });

  test('a worker that was paused past its lease stops its task, changes no result, and works on', async () => {
    const { server, machine, signal, id } = await interruptible({ lease: SHORT_LEASE });
    signal('SIGSTOP');
    const job = await server.client.waitForCompletion(id);
    expect(job.results.tasks).toMatchObject(ONE_KEPT);
    signal('SIGCONT');
    await expect.poll(() => leftOn(machine)).toEqual([]);
    expect((await server.runJob([{ run: 'true' }])).code).toBe('ok');
    expect(await server.client.getResults(id)).toEqual(job);
  });

  test('when Redis restarts empty, running, waiting and new tasks each run once', async () => {
    const { person, redis, server, addWorker, gate, reached, open, timesReached } = await newFleet();
    const { machine } = await addWorker({ args: ['--concurrency', '1'] });
    const names = ['running', 'waiting', 'new'];
    const submit = (name: string) => server.client.submitJob(`the ${name} job`, { tasks: [{ run: gate(name) }] });
    const ids = [await submit('running')];
    await reached('running');
    ids.push(await submit('waiting'));
    await redis.stop();
    ids.push(await submit('new'));
    await redisFor(person, redis.port);
    names.forEach(open);
    for (const id of ids) expect((await server.client.waitForCompletion(id)).code).toBe('ok');
    expect([names.map(timesReached), leftOn(machine)]).toEqual([[1, 1, 1], []]);
    expect((await server.stop()).stderr).toMatch(/the queue at redis:\/\/127.0.0.1:\d+ is down.*the queue is back/s);
  });

  test('a run goes on across a killed coordinator, with a result that was finished meanwhile', async () => {
    const { person, server, serveAgain, addWorker, gate, reached, open, timesReached } = await newFleet();
    const { machine } = await addWorker();
    const child = person.write(join(person.home, 'child.json'), [{ run: `${gate('made')}; touch made` }]);
    const tasks = [
      { id: 'failed', run: `${gate('failed')}; false` },
      { id: 'meanwhile', run: `${gate('meanwhile')}; touch meanwhile; echo finished; echo x > ~/finished` },
      { id: 'maker', run: `orchestrator delegate "a worker's child" --tasks ${child} && cp made copied` },
      { id: 'sub', prompt: 'a child job', delegate: true, tasks: [{ run: `${gate('sub')}; touch sub` }] },
      { id: 'later', run: 'cp meanwhile later', after: ['meanwhile'] },
    ];
    open('failed');
    const id = await server.client.submitJob('to be interrupted', { tasks, budget: { tasks: 7 } });
    for (const name of ['meanwhile', 'made', 'sub']) await reached(name);
    await server.stop('SIGKILL');
    open('meanwhile');
    await expect.poll(() => machine.exists(join(machine.home, 'finished'))).toBe(true);
    expect((await person.cli(['jobs', 'show', id])).stderr).toContain(`job ${id} is with remote workers`);

    const { client } = await serveAgain();
    ['made', 'sub'].forEach(open);
    const job = await client.waitForCompletion(id);
    expect(codesOf(job)).toEqual(['task_failed', 'ok', 'ok', 'ok', 'ok']);
    expect(job).toMatchObject({
      usage: { tasks: 7 },
      changes: { files: ['copied', 'later', 'made', 'meanwhile', 'sub'] },
      results: { tasks: [{}, { output: 'finished', attempts: 1 }, {}, {}, {}] },
    });
    expect([['failed', 'meanwhile', 'made', 'sub'].map(timesReached), leftOn(machine)]).toEqual([[1, 1, 1, 1], []]);
  });

  test('a coordinator without the queue ends the run, and its worker stops', async () => {
    const { person, server, machine, id } = await interruptible();
    await server.stop('SIGKILL');
    const { client } = await served(person, { args: ['--port', new URL(server.url).port] });
    expect((await client.getResults(id)).results.tasks).toMatchObject(ONE_KEPT);
    await expect.poll(() => leftOn(machine)).toEqual([]);
  });

  test('through a short outage and lost replies, a task delegates, and all that it says arrives once', async () => {
    const { person, server, addWorker, gate, reached, open, timesReached } = await newFleet();
    const network = await newNetwork(server.url);
    const { machine } = await addWorker({ api: network.url });
    const seen = new Map<string, number>();
    network.losesReply = (request) => {
      const [route] = /^POST \S+\/(?:claim|report|fetch|upload|orchestrate)/.exec(request) ?? [];
      return route !== undefined && seen.set(route, (seen.get(route) ?? 0) + 1).get(route) % 2 === 1;
    };
    const child = person.write(join(person.home, 'child.json'), [{ run: 'touch child' }]);
    const delegate = `orchestrator delegate "the child job" --tasks ${child} > /dev/null`;
    const id = await server.client.submitJob('through an outage', {
      tasks: [{ run: `echo before; ${gate('first')}; echo during; ${gate('second')}; ${delegate}; echo after` }],
    });
    await reached('first');
    network.cut();
    ['first', 'second'].forEach(open);
    await expect.poll(() => workerProcesses(machine).join()).toContain('orchestrator.js delegate');
    network.isDown = false;
    expect(await server.client.waitForCompletion(id)).toMatchObject({
      code: 'ok',
      usage: { tasks: 2, output_bytes: 'before\nduring\nafter\n'.length },
      changes: { files: ['child'] },
    });
    expect((await person.json('jobs', 'logs', id)).logs[0].text).toBe('before\nduring\nafter\n');
    expect([timesReached('first'), leftOn(machine)]).toEqual([1, []]);
  });

  test('a worker that is cut off for longer than the lease stops its task itself, and holds no other back', async () => {
    const { server, addWorker } = await newFleet({ lease: SHORT_LEASE });
    const network = await newNetwork(server.url);
    const { machine, signal, ended } = await addWorker({ api: network.url });
    const id = await server.client.submitJob('to be interrupted', { tasks: ONE_OF_TWO });
    await untilSleeping(machine, 1);
    network.cut();
    const next = server.runJob([{ run: 'true' }]);
    await expect.poll(() => leftOn(machine)).toEqual([]);
    expect((await server.client.waitForCompletion(id)).results.tasks).toMatchObject(ONE_KEPT);
    await addWorker();
    expect((await next).code).toBe('ok');
    signal('SIGTERM');
    expect(await ended).toMatchObject({ exitCode: 0, stdout: expect.stringContaining('task 2: not delivered') });
  });

  test('SIGTERM drains a worker: it finishes what it has, with its children, and takes no more', async () => {
    const { person, server, addWorker, gate, reached, open } = await newFleet();
    const { machine, signal, lines, ended } = await addWorker();
    const child = person.write(join(person.home, 'child.json'), [{ run: 'true' }]);
    const running = server.runJob([{ run: `${gate('it')}; orchestrator delegate "the child job" --tasks ${child}` }]);
    await reached('it');
    signal('SIGTERM');
    await expect.poll(() => lines.at(-1)).toContain('draining');
    const waiting = await server.client.submitJob('for another worker', { tasks: [{ run: 'true' }] });
    open('it');
    expect([(await running).code, (await ended).exitCode, leftOn(machine)]).toEqual(['ok', 0, []]);
    expect(await server.client.cancelJob(waiting)).toMatchObject({ code: 'cancelled' });
  });

  test("a second signal stops a worker's tasks, and a stopped coordinator cancels its own; both keep the changes", async () => {
    const { person, server, addWorker } = await newFleet();
    const tasks = [{ run: 'echo partial > left.txt; trap "exit 0" TERM; sleep 600 & wait' }];
    const first = await addWorker();
    const lost = server.runJob(tasks);
    await untilSleeping(first.machine, 1);
    await first.stop();
    expect(await lost).toMatchObject({ code: 'worker_lost', message: 'task 1: its worker was stopped' });
    const { machine } = await addWorker();
    const cancelled = await server.client.submitJob('to be cancelled', { tasks });
    await untilSleeping(machine, 1);
    expect([(await server.stop()).exitCode, leftOn(machine)]).toEqual([0, []]);
    for (const id of [(await lost).job_id, cancelled])
      expect(await person.run('jobs', 'diff', id)).toMatch(/Kept apart.*\+partial/s);
  });
});
