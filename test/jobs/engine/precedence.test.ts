import { expect, test } from 'vitest';
import { codesOf } from '../../support/jobs';
import { newPerson } from '../../support/person';
import { Simulation } from './simulation';

const STOPS = {
  cancelled: (simulation, id) => simulation.cancel(id),
  deadline_exceeded: (simulation) => simulation.advance(60),
  budget_exhausted: (simulation) => simulation.running[0].report({ type: 'usage', amounts: { cost_usd: 11 } }),
};
const ORDER = Object.keys(STOPS);
const PAIRS = ORDER.flatMap((stronger, index) => ORDER.slice(index + 1).map((weaker) => [stronger, weaker]));

async function start(tasks: object[] = [{ prompt: 'work' }], config = {}) {
  const simulation = new Simulation(newPerson());
  return { simulation, id: await simulation.submit(tasks, { budget: { wall_seconds: 60 }, ...config }) };
}

test.each(PAIRS)('%s beats %s, whichever comes first', async (stronger, weaker) => {
  for (const order of [
    [stronger, weaker],
    [weaker, stronger],
  ]) {
    const { simulation, id } = await start();
    for (const stop of order) await STOPS[stop](simulation, id);
    await simulation.end('worker_lost');
    expect(simulation.results(id)).toMatchObject({ code: stronger, results: { tasks: [{ code: stronger }] } });
  }
});

test.each(ORDER)('a committed result beats %s', async (stop) => {
  const { simulation, id } = await start([{ run: 'a' }, { run: 'b' }]);
  await simulation.end({ code: 'ok', output: 'kept' });
  await STOPS[stop](simulation, id);
  await simulation.end('worker_lost');
  expect(simulation.results(id).results.tasks).toMatchObject([{ code: 'ok', output: 'kept' }, { code: stop }]);
});

test.each(ORDER)("%s beats the attempt's own outcome, and a retry", async (stop) => {
  for (const own of ['ok', 'task_failed', 'rate_limited']) {
    const { simulation, id } = await start();
    await STOPS[stop](simulation, id);
    expect(simulation.running[0].signal.aborted).toBe(true);
    await simulation.end(own);
    await simulation.advance(10);
    expect(simulation.results(id).results.tasks).toMatchObject([{ code: stop, attempts: 1 }]);
  }
});

test('a committed result is not retried, and a stop ends the wait for a retry', async () => {
  const { simulation, id } = await start([{ prompt: 'a' }, { prompt: 'b' }]);
  await simulation.end('ok');
  await simulation.end('overloaded');
  await simulation.cancel(id);
  expect(simulation.results(id).results.tasks).toMatchObject([
    { code: 'ok', attempts: 1 },
    { code: 'cancelled', attempts: 1 },
  ]);
});

test('a root task has only the deadline, and each level below has half as long again', async () => {
  const { simulation, id } = await start([{ run: 'parent' }], { budget: {} });
  await simulation.advance(1000);
  const child = await simulation.submitAs(simulation.running[0], [{ run: 'child' }]);
  await simulation.advance(449);
  expect(simulation.running.map(({ signal }) => signal.aborted)).toEqual([false, false]);
  await simulation.advance(1);
  await simulation.running[1].end('worker_lost');
  expect([simulation.results(child).code, simulation.results(id).code]).toEqual(['task_timeout', null]);
});

test("a task's clock and a tool's stand still while it waits for a child", async () => {
  const { simulation, id } = await start([{ run: 'parent', timeout_seconds: 10 }], { tool_timeout_seconds: 20 });
  const [parent] = simulation.running;
  parent.report({ type: 'tool-start', id: 'call' });
  await simulation.advance(6);
  await simulation.submitAs(parent, [{ run: 'child' }]);
  await simulation.advance(40);
  await simulation.running[1].end('ok');
  await simulation.advance(3.9);
  expect(parent.signal.aborted).toBe(false);
  await simulation.advance(0.1);
  await parent.end('ok');
  expect(simulation.results(id).code).toBe('task_timeout');
});

test("a command in the background stays on its call's clock", async () => {
  const { simulation, id } = await start([{ run: 'work' }], { tool_timeout_seconds: 10 });
  const [worker] = simulation.running;
  worker.report({ type: 'tool-start', id: 'quick' });
  worker.report({ type: 'tool-end', id: 'quick' });
  await simulation.advance(20);
  worker.report({ type: 'tool-start', id: 'call' });
  await simulation.advance(6);
  worker.report({ type: 'tool-start', id: 'background', continues: 'call' });
  worker.report({ type: 'tool-end', id: 'call' });
  expect(worker.signal.aborted).toBe(false);
  await simulation.advance(4);
  await worker.end('worker_lost');
  expect(simulation.results(id).code).toBe('tool_timeout');
});

test("a child's lower limit stops only its subtree, and a higher one is not granted", async () => {
  const { simulation, id } = await start([{ run: 'parent' }]);
  const child = await simulation.submitAs(simulation.running[0], [{ run: 'child' }], {
    budget: { cost_usd: 1, tasks: 5000 },
  });
  simulation.running[1].report({ type: 'usage', amounts: { cost_usd: 2 } });
  await simulation.running[1].end('ok');
  await simulation.end('ok');
  expect(simulation.results(child)).toMatchObject({
    code: 'budget_exhausted',
    message: expect.stringContaining('cost_usd'),
  });
  expect(simulation.results(id)).toMatchObject({ code: 'ok', usage: { cost_usd: 2, tasks: 2 } });
  expect(simulation.ledger.job(child).terms.budget.tasks).toBe(100);
});

test('model calls overshoot by at most one for each running agent, and none starts with nothing left', async () => {
  const { simulation, id } = await start(
    [1, 2, 3, 4].map((n) => ({ prompt: `task ${n}` })),
    { budget: { model_calls: 4 } },
  );
  for (let isGoing = true; isGoing; isGoing = !simulation.running[0].signal.aborted) {
    for (const worker of simulation.running) worker.report({ type: 'usage', amounts: { model_calls: 1 } });
  }
  while (simulation.running.length > 0) await simulation.end({ code: 'worker_lost', unknown: ['cost_usd'] });
  expect(simulation.workers).toHaveLength(3);
  expect(simulation.results(id).usage).toMatchObject({ model_calls: 6, cost_usd: null });
});

test('a child does not outlive its attempt, and what comes after a failure does not run', async () => {
  const { simulation, id } = await start([
    { id: 'a', run: 'a' },
    { run: 'b', after: ['a'] },
  ]);
  const child = await simulation.submitAs(simulation.running[0], [{ run: 'child' }]);
  await simulation.end('task_failed');
  expect(simulation.running[0].signal.aborted).toBe(true);
  await simulation.end('worker_lost');
  expect([simulation.results(child).code, ...codesOf(simulation.results(id))]).toEqual([
    'cancelled',
    'task_failed',
    'dependency_failed',
  ]);
});
