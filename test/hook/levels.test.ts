import { expect, test } from 'vitest';
import { DENIED, enabledPerson, openBreaker, PASS } from '../support/person';

const edit = { file_path: 'src/a.ts' };

test('strict denies with the count, warns before the last, and lists the ways out', async () => {
  const person = await enabledPerson();
  const first = await person.call('Write', edit);
  expect(first.message).toMatch(/policy, not an error.*Write src\/a\.ts.*1\/3.*Agent\(.*coder.*brief/);
  expect((await person.bash('npm test')).message).toMatch(/2\/3; the next one opens.*tester/);
  const last = await person.call('Write', edit);
  for (const way of [
    'reset-violations',
    'set-level',
    'disable',
    'config set thresholds.circuit_breaker_violations N',
  ]) {
    expect(last.message).toContain(way);
  }
  expect(await person.call('WebSearch')).toMatchObject(DENIED);
  expect((await person.json('status')).sessions).toMatchObject([{ violations: 3, breaker_open: true }]);
  await person.call('Agent');
  expect((await person.json('status')).sessions).toMatchObject([{ violations: 0, breaker_open: false }]);
});

test('moderate warns until the breaker opens, then denies', async () => {
  const person = await enabledPerson({ level: 'Moderate' });
  for (const count of ['1/3', '2/3', '3/3']) {
    expect(await person.call('Write', edit)).toMatchObject({
      decision: undefined,
      message: expect.stringContaining(count),
    });
  }
  expect(await person.call('Write', edit)).toMatchObject(DENIED);
  expect(await person.call('Read', edit)).toMatchObject(DENIED);
  expect(await person.bash('git status')).toMatchObject(PASS);
});

test('guidance advises and counts nothing', async () => {
  const person = await enabledPerson({ level: 'guidance' });
  await openBreaker(person);
  expect(await person.call('Write', edit)).toMatchObject({
    decision: undefined,
    message: expect.stringContaining('Delegate'),
  });
  expect((await person.json('status')).sessions).toMatchObject([{ violations: 0, breaker_open: false }]);
});

test('reset-violations closes one breaker, or all of the project', async () => {
  const person = await enabledPerson({ thresholds: { circuit_breaker_violations: 1 } });
  const open = async () => (await person.json('status')).sessions.filter((each) => each.breaker_open).length;
  for (const session_id of ['a', 'b', 'c']) await person.call('Write', edit, { session_id });
  await person.run('reset-violations', '--session', 'a');
  expect(await open()).toBe(2);
  expect(await person.cli(['reset-violations', '--session', 'nope'])).toMatchObject({ exitCode: 1 });
  await person.run('reset-violations');
  expect(await open()).toBe(0);
});

test('a call delivered twice gets the same answer and counts once', async () => {
  const person = await enabledPerson();
  for (const payload of [person.payload('Read', edit), person.payload('Write', edit)]) {
    expect(await person.hook(payload)).toEqual(await person.hook(payload));
  }
  expect((await person.json('status')).sessions).toMatchObject([{ violations: 1 }]);
});

test("the person's prompt starts the window afresh, and a finished task's does not", async () => {
  const person = await enabledPerson();
  await person.call('Read', edit);
  await person.event('UserPromptSubmit', { prompt: '<task-notification>\n<task-id>a</task-id>' });
  expect(await person.call('Read', edit)).toMatchObject(DENIED);
  expect(await person.event('UserPromptSubmit', { prompt: 'go on' })).toMatchObject(PASS);
  expect(await person.call('Read', edit)).toMatchObject(PASS);
});

test('an allowed typed skill runs its turn at guidance, and another one is named in denials', async () => {
  const person = await enabledPerson({ rules: { allow: ['Skill(commit)'] } });
  await person.event('UserPromptSubmit', { prompt: '/commit all of it' });
  expect((await person.bash('git commit -m x')).decision).toBeUndefined();
  await person.event('UserPromptSubmit', { prompt: '/release' });
  expect(await person.bash('git push')).toMatchObject({
    ...DENIED,
    message: expect.stringContaining('Skill(release)'),
  });
});

test.each(['guidance', 'moderate', 'strict'])(
  'the briefing at %s is short, and only for the main agent',
  async (level) => {
    const person = await enabledPerson({ level });
    const { message = '' } = await person.event('SessionStart', { source: 'compact' });
    expect(message).toContain('Agent(');
    expect(message.split(/\s+/).length).toBeLessThanOrEqual(150);
    expect(await person.event('SessionStart', { agent_id: 'a' })).toMatchObject(PASS);
  },
);
