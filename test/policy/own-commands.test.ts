import { expect, test } from 'vitest';
import { enabledPerson, newPerson, openBreaker, PASS } from '../support/person';

test("the job commands that are the person's choice", async () => {
  const person = await enabledPerson({ budget: { cost_usd: 5 } });
  const asked = [
    'serve',
    'worker',
    'jobs prune',
    'jobs retry 1',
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
    'jobs discard 1',
    'dashboard',
    'log',
    'stats',
    'replay',
    'statusline',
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

test.each([
  ['export ORCHESTRATOR_HOME=/tmp/x; @', 'ask'],
  ['A=1 HOME=/tmp/x; @', 'ask'],
  ['unset XDG_CONFIG_HOME && @', 'ask'],
  ['declare -x ORCHESTRATOR_API_URL=x; @', 'ask'],
  ['export $(echo A=1); @', 'ask'],
  ["CLAUDE_CONFIG_DIR=/tmp/x bash -c '@'", 'ask'],
  ['env -u ORCHESTRATOR_HOME @', 'ask'],
  ['env CODEX_HOME=x @', 'ask'],
  ['f() { @; }; export HOME=x; f', 'ask'],
  ['export NO_COLOR=1 A=$HOME; echo HOME=$HOME; env B=1 @', undefined],
  ['export HOME=x; orchestrator status', undefined],
  ['cd ~ && @', 'ask'],
  ['cd .. && @', 'ask'],
  ['cd "$THERE" && @', 'ask'],
  ['cd ~ && @ --model --read-only', 'ask'],
  ['cd ~ && orchestrator delegate -- --read-only', 'ask'],
  ['cd ~ && @ --read-only', undefined],
  ['(cd ~); cd src && @', undefined],
])('what surrounds delegate counts too: %s', async (line, decision) => {
  const person = await enabledPerson();
  expect((await person.bash(line.replace('@', 'orchestrator delegate task'))).decision).toBe(decision);
});

test('without git, delegate is an edit, and the briefing promises no copy', async () => {
  const person = newPerson({ git: false });
  await person.run('enable');
  const accepting = { permission_mode: 'acceptEdits' };
  expect(await person.bash('orchestrator delegate task')).toMatchObject({ decision: 'ask' });
  expect(await person.bash('orchestrator delegate task', accepting)).toMatchObject(PASS);
  expect((await person.event('SessionStart')).message).not.toContain('orchestrator delegate');
});
