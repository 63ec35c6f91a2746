import { expect, test } from 'vitest';
import { enabledPerson, openBreaker, PASS } from '../support/person';

test("the job commands that are the person's choice", async () => {
  const person = await enabledPerson({ budget: { cost_usd: 5 } });
  const asked = [
    'serve',
    'worker',
    'jobs prune',
    'jobs apply 1',
    'jobs "$WHAT" 1',
    'doctor --fix',
    'delegate "a task" --allow Bash',
    'delegate --tasks=t.json "a task"',
    'delegate "a task" --in-place',
    'delegate "a task" --apply',
    'delegate "a task" --cost-usd 6',
    'delegate "a task" --max-workers=4',
    'delegate "a task" --max-tasks "$N"',
    'delegate $ARGS',
    'delegate "a task" "$FLAG"',
    'delegate "$@"',
  ];
  const free = [
    'jobs wait 1',
    'jobs cancel 1',
    'doctor',
    'delegate "explain --allow and --tasks"',
    'delegate "a task" --cost-usd 5 --plan --model "$M"',
    `delegate "$(cat <<'EOF'\na task\nEOF\n)"`,
  ];
  for (const words of asked)
    expect([words, (await person.bash(`orchestrator ${words}`)).decision]).toEqual([words, 'ask']);
  for (const words of free) expect([words, (await person.bash(`orchestrator ${words}`)).stdout]).toEqual([words, '']);
  expect((await person.bash('ORCHESTRATOR_HOME=. orchestrator delegate "a task"')).decision).toBe('ask');
  expect(await person.bash('orchestrator jobs apply 1', { permission_mode: 'acceptEdits' })).toMatchObject(PASS);
  expect(
    await person.bash('orchestrator delegate "a task" --allow Bash', {}, { env: { ORCHESTRATOR_ROLE: 'worker' } }),
  ).toMatchObject(PASS);
});

test('a denial offers delegate, which closes the breaker', async () => {
  const person = await enabledPerson();
  await openBreaker(person);
  await person.bash('orchestrator delegate --help');
  expect((await person.bash('ls')).message).toContain('orchestrator delegate "TASK"');
  await person.bash('orchestrator delegate "add a health endpoint"');
  expect(await person.bash('ls')).toMatchObject(PASS);
});
