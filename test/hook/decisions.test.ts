import { expect, test } from 'vitest';
import { delegateTasks, served } from '../support/jobs';
import { DENIED, enabledPerson, openBreaker } from '../support/person';

test('a delegation that the person is asked about closes the breaker only once its job starts', async () => {
  const person = await enabledPerson();
  await openBreaker(person);
  expect((await person.bash('orchestrator delegate "do the rest" --allow Bash')).decision).toBe('ask');
  expect(await person.call('Read', { file_path: 'a' })).toMatchObject(DENIED);
  expect((await person.json('stats')).totals.delegations).toBe(0);
  await delegateTasks(person, [{ run: 'true' }], '--allow', 'Bash');
  expect((await person.call('Read', { file_path: 'a' })).decision).toBeUndefined();
  expect((await person.json('stats')).totals.delegations).toBe(1);
});

test.each([
  ['git status && orchestrator disable', 'orchestrator disable', /changes the settings.*person's choice/],
  ['cat notes.md; orchestrator jobs prune', 'orchestrator jobs prune', /deletes the results.*person's choice/],
  ['orchestrator disable; npm test', 'npm test', /runs tests/],
  ['cd . && orchestrator delegate work', 'orchestrator delegate work', /./],
])('the log and the API name the part of `%s` that decided, and why', async (command, summary, why) => {
  const person = await enabledPerson();
  const payload = person.payload('Bash', { command });
  expect(await person.hook(payload)).toEqual(await person.hook(payload));
  const expected = [{ summary, reason: expect.stringMatching(why) }];
  expect(await person.json('log')).toMatchObject(expected);
  expect(await person.run('log')).toMatch(new RegExp(`${summary}  \\(.*${why.source}`));
  const server = await served(person);
  expect((await server.request('/sessions/session/decisions')).body.decisions).toMatchObject(expected);
});

test("a breaker's causes are the violations that counted, whatever the settings become", async () => {
  const person = await enabledPerson({ thresholds: { rapid_sequence_window: 600, violation_decay_seconds: 3600 } });
  for (const name of ['a', 'b', 'c', 'd']) await person.call('Read', { file_path: name });
  await person.bash('npm test');
  await person.call('Read', { file_path: 'e' });
  await person.bash('rm x');
  await person.run('config', 'set', 'thresholds.violation_decay_seconds', '0.1');
  const causes = ['Read b', 'npm test', 'rm x'];
  expect((await person.json('log')).at(-1).breaker_causes).toEqual(causes);
  const { decisions } = (await (await served(person)).request('/sessions/session/decisions')).body;
  expect(decisions.at(-1).breaker_causes.map(({ summary }) => summary)).toEqual(causes);
});
