import { expect, test } from 'vitest';
import { CODES } from '../../../src/contract/codes';
import { newPerson } from '../../support/person';
import { Simulation } from './simulation';

const PROMPT = [{ prompt: 'work' }];
const RUN = [{ run: 'work' }];

/** Ends every attempt the same way, and gives the task's result. */
async function failEachTime(outcome, tasks = PROMPT, config = {}) {
  const simulation = new Simulation(newPerson());
  const id = await simulation.submit(tasks, config);
  while (simulation.running.length > 0) {
    if (outcome.toolCall) simulation.running[0].report({ type: 'tool-used', id: 'call' });
    await simulation.end(outcome);
    await simulation.advance(100);
  }
  return simulation.results(id).results.tasks[0];
}

const ATTEMPTS = {
  rate_limited: 3,
  overloaded: 3,
  network: 3,
  task_timeout: 2,
  tool_timeout: 2,
  worker_lost: 2,
  invalid_output: 2,
  conflict: 2,
};

test.each(CODES)('a prompt task in a workspace that keeps ending with %s', async (code) => {
  expect(await failEachTime({ code })).toMatchObject({ code, attempts: ATTEMPTS[code] ?? 1 });
});

test.each(['task_timeout', 'tool_timeout', 'worker_lost'])(
  '%s is not retried where side effects are unknown',
  async (code) => {
    expect((await failEachTime({ code }, RUN)).attempts).toBe(1);
    expect((await failEachTime({ code }, PROMPT, { in_place: true })).attempts).toBe(1);
  },
);

test('in place, an attempt is retried only until it has made a tool call', async () => {
  expect((await failEachTime({ code: 'network' }, PROMPT, { in_place: true })).attempts).toBe(3);
  expect((await failEachTime({ code: 'network', toolCall: true }, PROMPT, { in_place: true })).attempts).toBe(1);
});

test('max_attempts at 1 turns retries off, and retries draw on the budget', async () => {
  expect((await failEachTime({ code: 'network' }, PROMPT, { retry: { max_attempts: 1 } })).attempts).toBe(1);
  expect(await failEachTime({ code: 'network' }, PROMPT, { budget: { tasks: 2 } })).toMatchObject({
    code: 'budget_exhausted',
    attempts: 2,
  });
});

test('the delay doubles, has jitter, and honours retry-after', async () => {
  const simulation = new Simulation(newPerson());
  const id = await simulation.submit(PROMPT, { retry: { max_attempts: 4 } });
  const delays = [];
  for (const retryAfterMs of [undefined, undefined, 45_000]) {
    const endedAt = simulation.now;
    await simulation.end({ code: 'rate_limited', retryAfterMs });
    await simulation.advance(60);
    delays.push(simulation.running[0].startedAt - endedAt);
  }
  await simulation.end('ok');
  expect(delays).toEqual([1500, 3000, 45_000]);
  expect(simulation.results(id)).toMatchObject({ status: 'completed', results: { tasks: [{ attempts: 4 }] } });
});

test('there is no retry whose delay would pass the deadline', async () => {
  const result = await failEachTime({ code: 'rate_limited', retryAfterMs: 20_000 }, PROMPT, {
    budget: { wall_seconds: 15 },
  });
  expect(result).toMatchObject({ code: 'rate_limited', attempts: 1 });
});

test('after a conflict the base moves up', async () => {
  const simulation = new Simulation(newPerson());
  await simulation.submit([...RUN, ...RUN]);
  await simulation.end({ code: 'ok', result: 'first' });
  await simulation.end({ code: 'ok', result: 'clash' });
  expect(simulation.workers.map(({ spec }) => spec.place.base)).toEqual(['base', 'base', 'first']);
});

test.each([
  [undefined, 'no JSON plan'],
  [{ tasks: [{ run: 'rm -r .' }] }, 'tasks[0]'],
  [{ tasks: [{ id: 'a', prompt: 'x', after: ['a'] }] }, 'cycle'],
  [{ tasks: [{ prompt: 'x', delegate: true }] }, 'no task may set delegate'],
])("the errors of an invalid plan go into the planner's next prompt (%#)", async (structured, errors) => {
  const simulation = new Simulation(newPerson());
  const id = await simulation.submit(undefined, { enable_ai_analysis: true, max_recursion_depth: 0 });
  await simulation.end({ code: 'ok', structured });
  expect(simulation.running[0].spec.work).toMatchObject({ isReadOnly: true, prompt: expect.stringContaining(errors) });
  await simulation.end({ code: 'ok', structured: { tasks: [{ id: 'only', prompt: 'x' }] } });
  await simulation.end('ok');
  expect(simulation.results(id)).toMatchObject({ status: 'completed', results: { tasks: [{ id: 'only' }] } });
});
