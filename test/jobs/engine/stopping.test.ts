import { spawn } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { submitFullTree, workerProcesses } from '../../support/coordinator';
import {
  codesOf,
  delegateTasks,
  onBothDispatchers,
  served,
  servedPerson,
  untilSleeping,
  workspacesOf,
} from '../../support/jobs';
import { newPerson } from '../../support/person';

const STUBBORN = `(setsid nohup sh -c 'trap "" TERM; sleep 600' >/dev/null 2>&1 &); trap "" TERM; sleep 601`;
const TWO_OF_THREE = [
  { run: 'echo one' },
  { run: 'echo two' },
  { run: 'echo partial > left.txt; sleep 600', after: ['1', '2'] },
];
const isAlive = (pid: number | string) => {
  try {
    return !/\) Z/.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
};

onBothDispatchers((start, isRemote) => {
  test.each([...(isRemote ? [] : [['obey SIGTERM', 'sleep 600']]), ['ignore it, under setsid and nohup', STUBBORN]])(
    'cancelling 29 workers that %s leaves no process',
    async (_how, run) => {
      const { person, server } = await start();
      const id = await submitFullTree(person, server, run);
      await untilSleeping(person, 29);
      expect(await server.client.cancelJob(id)).toMatchObject({ status: 'failed', code: 'cancelled' });
      expect(workerProcesses(person)).toEqual([]);
      expect(await server.client.cancelJob(id)).toMatchObject({ code: 'cancelled' });
    },
  );

  test('29 workers end when the process that runs them is killed', async () => {
    const { person, server, executor } = await start();
    await submitFullTree(person, server, STUBBORN);
    await untilSleeping(person, 29);
    executor.kill();
    await expect.poll(() => workerProcesses(person)).toEqual([]);
  });

  test("a descendant without the marker ends too, what a finished task left behind ends, and a stranger doesn't", async () => {
    const { person, server } = await start();
    const stranger = spawn('sleep', ['600'], { env: { ORCHESTRATOR_ATTEMPT: 'another' } });
    onTestFinished(() => void stranger.kill());
    await server.runJob([{ run: 'setsid sleep 600 & echo $! > ~/left; env -i sleep 600 & echo $! >> ~/left' }]);
    const id = await server.client.submitJob('a bare child', {
      tasks: [{ run: 'env -i setsid sleep 601 & echo $! >> ~/left; sleep 600' }],
    });
    await untilSleeping(person, 1);
    await server.client.cancelJob(id);
    expect([...person.read(join(person.home, 'left')).trim().split('\n'), stranger.pid].map(isAlive)).toEqual([
      false,
      false,
      false,
      true,
    ]);
  });

  test('finished results outlast a cancel and a restart', async () => {
    const { person, server } = await start();
    const id = await server.client.submitJob('two of three', { tasks: TWO_OF_THREE });
    await untilSleeping(person, 1);
    await server.client.cancelJob(id);
    await server.stop('SIGKILL');
    const { results } = await (await served(person)).client.getResults(id);
    expect(results.tasks).toMatchObject([{ output: 'one' }, { output: 'two' }, { code: 'cancelled' }]);
  });

  test('timeouts end real processes', async () => {
    const { person, server } = await start();
    expect((await server.runJob([{ run: 'sleep 600', timeout_seconds: 0.1 }])).code).toBe('task_timeout');
    expect((await server.runJob([{ run: 'sleep 600' }], { budget: { wall_seconds: 0.1 } })).code).toBe(
      'deadline_exceeded',
    );
    expect(workerProcesses(person)).toEqual([]);
  });

  test.each(isRemote ? ['cat /dev/zero'] : ['yes', 'cat /dev/zero'])(
    "%s hits output_bytes with the coordinator's memory flat",
    async (run) => {
      const { person, server, executor } = await start();
      const limit = 300_000_000;
      const job = await server.runJob([{ run }], { budget: { output_bytes: limit } });
      expect(job).toMatchObject({ code: 'budget_exhausted', message: expect.stringContaining('output_bytes') });
      // A remote worker goes on printing for as long as the stop takes to reach it.
      if (!isRemote) expect(job.usage.output_bytes).toBeLessThan(limit + 1024 * 1024);
      for (const { pid } of [server, executor])
        expect(Number(/VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1])).toBeLessThan(220_000);
      expect((await person.json('jobs', 'logs', job.job_id)).logs[0].text.length).toBeLessThan(1.3 * 1024 * 1024);
    },
  );
});

test("after a crash, unfinished work is lost and kept apart, and retry reruns only that, in its caller's environment", async () => {
  const { person, server } = await servedPerson({ git: true });
  const counted = { run: 'echo x >> "$HOME/runs"' };
  const tasks = [
    {
      prompt: 'a child job',
      delegate: true,
      tasks: [counted, { run: 'echo partial > left.txt; [ "$GO" ] || sleep 600', after: ['1'] }],
    },
  ];
  const id = await server.client.submitJob('to be interrupted', { tasks });
  await untilSleeping(person, 1);
  await server.stop('SIGKILL');
  expect(await person.json('jobs', 'show', id)).toMatchObject({ status: 'failed', code: 'worker_lost' });
  expect([workerProcesses(person), workspacesOf(person)]).toEqual([[], []]);
  expect(await person.run('jobs', 'diff', id)).toMatch(/Kept apart.*\+partial/s);
  expect(await person.cli(['jobs', 'retry', id], { env: { GO: '1' } })).toMatchObject({ exitCode: 0 });
  expect(person.read(join(person.home, 'runs'))).toBe('x\n');
  expect((await person.cli(['jobs', 'retry', id])).stderr).toContain('nothing to retry');
});

test('Ctrl-C cancels the job, and SIGTERM only stops the waiting', async () => {
  const person = newPerson();
  const file = person.write(join(person.home, 'tasks.json'), TWO_OF_THREE);
  const interrupt = async (signal: NodeJS.Signals) => {
    const command = person.cli(['delegate', 'to be interrupted', '--tasks', file]);
    await untilSleeping(person, 1);
    command.kill(signal);
    return command;
  };
  expect(await interrupt('SIGINT')).toMatchObject({
    exitCode: 130,
    stdout: expect.stringMatching(/cancelled.*one.*two/s),
  });
  expect(workerProcesses(person)).toEqual([]);
  const [, id] = /jobs wait (\w+)/.exec((await interrupt('SIGTERM')).stderr);
  expect((await person.json('jobs', 'show', id)).status).toBe('running');
  expect(await person.run('jobs', 'cancel', id)).toContain('is cancelled');
});

test('a waiting command hears from the next coordinator how its job ended', async () => {
  const person = newPerson();
  const waiting = delegateTasks(person, TWO_OF_THREE);
  await untilSleeping(person, 1);
  process.kill(JSON.parse(person.read(join(person.state, 'coordinator.json'))).pid, 'SIGKILL');
  expect(codesOf((await waiting).job)).toEqual(['ok', 'ok', 'worker_lost']);
});
