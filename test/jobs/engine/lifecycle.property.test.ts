import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Refusal } from '../../../src/contract/codes';
import { newPerson } from '../../support/person';
import { Simulation } from './simulation';

const TASKS = [
  { id: 'a', prompt: 'a', timeout_seconds: 20 },
  { id: 'b', prompt: 'b' },
  { id: 'c', run: 'c', after: ['a'] },
  {
    id: 'd',
    prompt: 'd',
    delegate: true,
    tasks: [{ prompt: 'd1' }, { id: 'd2', prompt: 'd2' }, { run: 'd3', after: ['d2'] }],
  },
  { id: 'e', prompt: 'e', after: ['b', 'd'] },
];
const BUDGET = 14;

const pick = (list, choice) => list[choice % list.length];
const STEPS = {
  finish: (simulation, choice) => pick(simulation.running, choice)?.end('ok'),
  fail: (simulation, choice) =>
    pick(simulation.running, choice)?.end(pick(['task_failed', 'network', 'worker_lost'], choice)),
  time: (simulation, choice) => simulation.advance(pick([2, 21, 500], choice)),
  delegate: async (simulation, choice) => {
    const worker = pick(simulation.running, choice);
    await (worker && simulation.submitAs(worker, [{ prompt: `for ${worker.spec.id}` }]))?.catch((error) => {
      if (!(error instanceof Refusal)) throw error;
    });
  },
  cancel: (simulation, choice) => simulation.cancel(pick([...simulation.engine.jobs.keys()], choice)),
  restart: (simulation) => simulation.restart(),
};
const step = fc.tuple(
  fc.oneof(
    { weight: 20, arbitrary: fc.constantFrom('finish', 'finish', 'fail', 'time', 'delegate') },
    { weight: 1, arbitrary: fc.constant('cancel') },
    { weight: 1, arbitrary: fc.constant('restart') },
  ),
  fc.nat(30),
);

test('in any order of events, each task ends exactly once and nothing starts after a stop', async () => {
  const person = newPerson();
  let runs = 0;
  const property = fc.asyncProperty(fc.array(step, { maxLength: 30, size: 'max' }), async (steps) => {
    const simulation = new Simulation(person, `${runs++}.db`);
    const { database } = simulation.ledger;
    for (const table of ['tasks', 'attempts']) {
      database.exec(`CREATE TRIGGER ${table}_end_once BEFORE UPDATE ON ${table} WHEN OLD.code IS NOT NULL
                     BEGIN SELECT RAISE(ABORT, 'ended twice'); END`);
    }
    const id = await simulation.submit(TASKS, { budget: { tasks: BUDGET } });
    for (const [name, choice] of steps) await STEPS[name](simulation, choice);
    while (simulation.engine.jobs.size > 0)
      await (simulation.running.length > 0 ? simulation.end('ok') : simulation.advance(100));

    for (const table of ['job_states', 'tasks', 'attempts']) {
      expect(database.prepare(`SELECT count(*) FROM ${table} WHERE code IS NULL`).pluck().get()).toBe(0);
    }
    expect(simulation.running).toEqual([]);
    expect(simulation.workers.filter((worker) => worker.startedAfterStop)).toEqual([]);
    expect(database.prepare('SELECT count(*) FROM attempts').pluck().get()).toBeLessThanOrEqual(BUDGET);
    const { status, results } = simulation.results(id);
    expect(status === 'completed').toBe(results.tasks.every((task) => task.success));
    simulation.ledger.close();
  });
  await fc.assert(property, { seed: 3, numRuns: 120 });
});
