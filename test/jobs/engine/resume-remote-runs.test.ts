import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Refusal } from '../../../src/contract/codes';
import { newPerson } from '../../support/person';
import { Simulation } from './simulation';

const remote = (person = newPerson(), name = 'jobs.db') => new Simulation(person, name, true);
const runningIds = (simulation) => simulation.running.map(({ spec }) => spec.id).sort();
const prompts = (...names: string[]) => names.map((prompt) => ({ prompt }));

test('the deadline counts the time before a restart, and the time between', async () => {
  const simulation = remote();
  vi.useFakeTimers({ toFake: ['Date'] });
  onTestFinished(() => void vi.useRealTimers());
  const id = await simulation.submit(prompts('a'), { budget: { wall_seconds: 100 } });
  vi.setSystemTime(Date.now() + 70_000);
  await simulation.restart();
  await simulation.advance(29);
  expect(simulation.running[0].signal.aborted).toBe(false);
  await simulation.advance(2);
  await simulation.end('worker_lost');
  expect(simulation.results(id)).toMatchObject({ code: 'deadline_exceeded', usage: { wall_seconds: 101 } });
});

test('what was spent before a restart stays spent', async () => {
  const simulation = remote();
  const spend = (cost_usd: number) => {
    simulation.running[0].report({ type: 'usage', amounts: { cost_usd } });
    simulation.running[0].saveUsage();
  };
  const id = await simulation.submit(prompts('a'), { budget: { cost_usd: 1 } });
  spend(0.75);
  await simulation.restart();
  expect(simulation.running[0].signal.aborted).toBe(false);
  spend(0.5);
  await simulation.restart();
  // Its worker is told to stop, and can still hand in its changes.
  expect(simulation.running.map(({ signal }) => signal.aborted)).toEqual([true]);
  await simulation.end('cancelled');
  expect(simulation.results(id)).toMatchObject({ code: 'budget_exhausted', usage: { cost_usd: 1.25, tasks: 1 } });
  expect(simulation.ledger.attemptsOf(id)).toMatchObject([{ ending: { code: 'budget_exhausted' } }]);
});

test('a job that was being cancelled does not come back to life', async () => {
  const simulation = remote();
  const id = await simulation.submit(prompts('a', 'b'), { max_workers: 1 });
  await simulation.cancel(id);
  await simulation.restart();
  await simulation.end('worker_lost');
  expect(simulation.results(id)).toMatchObject({ code: 'cancelled', usage: { tasks: 1 } });
});

test('restarts at any point keep each running attempt, and every task is counted and ends once', async () => {
  const person = newPerson();
  const tasks = [
    { id: 'late', prompt: 'late', after: ['a'] },
    { id: 'a', prompt: 'a' },
    { prompt: 'sub', delegate: true, tasks: [{ prompt: 'deep', delegate: true, tasks: prompts('x', 'y') }] },
    ...prompts('b', 'c'),
  ];
  const steps = {
    finish: (_simulation, worker) => worker.end('ok'),
    fail: (_simulation, worker) => worker.end('task_failed'),
    delegate: (simulation, worker) =>
      simulation
        .submitAs(worker, prompts(`for ${worker.spec.id}`))
        .catch((error) => expect(error).toBeInstanceOf(Refusal)),
    async restart(simulation) {
      const before = runningIds(simulation);
      await simulation.restart();
      expect(runningIds(simulation)).toEqual(expect.arrayContaining(before));
    },
  };
  const step = fc.tuple(fc.constantFrom(...Object.keys(steps)), fc.nat(30));
  let runs = 0;
  const property = fc.asyncProperty(fc.array(step, { maxLength: 20, size: 'max' }), async (chosen) => {
    const simulation = remote(person, `${runs++}.db`);
    const id = await simulation.submit(tasks);
    for (const [name, choice] of chosen) {
      const { running } = simulation;
      if (running.length > 0) await steps[name](simulation, running[choice % running.length]);
    }
    while (simulation.running.length > 0) await simulation.end('ok');
    const count = (rows: string) => simulation.ledger.database.prepare(`SELECT count(*) FROM ${rows}`).pluck().get();
    expect(['job_states', 'tasks', 'attempts'].map((table) => count(`${table} WHERE code IS NULL`))).toEqual([0, 0, 0]);
    expect([count('attempts WHERE number > 1'), count("tasks WHERE code = 'worker_lost'")]).toEqual([0, 0]);
    expect(simulation.results(id).usage.tasks).toBe(count('attempts'));
    simulation.ledger.close();
  });
  await fc.assert(property, { seed: 8, numRuns: 80 });
});
