import { readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { closeHistory } from '../../../src/hook/call/history-access';
import { replyTo } from '../../../src/hook/main';
import { DENIED, PASS } from '../../support/person';
import { callRegistered, registeredCommand } from '../../support/registered';
import { PACKAGE, type Scratch } from '../../support/scratch';
import { edit, NO_COLD_PATH, openHistory, recordedCalls, residentPerson } from './support';

const WARM = { env: NO_COLD_PATH };

test('the resident and a cold call give the same answers over a long random sequence', async () => {
  const { person } = await residentPerson();
  // The two sessions are not in step to the millisecond, so nothing may hang on time.
  person.write('.orchestrator/config.json', {
    thresholds: { rapid_sequence_window: 0, violation_decay_seconds: 86_400 },
  });
  const odd = fc.string({
    unit: fc.oneof(fc.constantFrom(...'\\\'"%$` \n\x01\x7f\0é😀'), fc.string({ unit: 'binary', maxLength: 1 })),
  });
  const command = fc.tuple(fc.constantFrom('cat', 'npm test', 'git status', 'rg', 'rm', 'orchestrator disable'), odd);
  const step = fc.oneof(
    command.map((words) => person.payload('Bash', { command: words.join(' ') })),
    command.map((words) => person.payload('Bash', { command: words.join(' ') }, { agent_id: 'a' })),
    fc
      .tuple(fc.constantFrom('Read', 'Write', 'Agent'), odd)
      .map(([tool, name]) => person.payload(tool, { file_path: `a${name.replaceAll('\0', '')}` })),
    fc
      .constantFrom('SessionStart', 'UserPromptSubmit')
      .map((name) => person.payload('', {}, { hook_event_name: name })),
  );
  const decisions = new Set();
  for (const each of fc.sample(step, { seed: 5, numRuns: 400 })) {
    const { stdout, stderr, decision } = await callRegistered(person, { ...each, session_id: 'warm' }, WARM);
    const payload = Buffer.from(JSON.stringify({ ...each, session_id: 'cold' }));
    const cold = (
      await replyTo({ host: 'claude', payload, env: person.env, cwd: person.project, id: crypto.randomUUID() })
    ).reply;
    expect({ stdout, stderr }).toEqual({ stdout: cold, stderr: '' });
    decisions.add(decision);
  }
  closeHistory();
  expect(decisions).toEqual(new Set([undefined, 'deny', 'ask']));
});

test("the caller's variables and changed settings apply to the very next call", async () => {
  const { person } = await residentPerson();
  const withVariables = (env: object) => edit(person, { env: { ...NO_COLD_PATH, ...env } });
  expect(await withVariables({ ORCHESTRATOR_DISABLED: '1' })).toMatchObject({ ...PASS, stderr: '' });
  expect(await withVariables({ ORCHESTRATOR_ROLE: 'worker' })).toMatchObject({ ...PASS, stderr: '' });
  expect(await withVariables({})).toMatchObject(DENIED);
  person.write('a=b\nc/orchestrator/config.json', { enabled: true, level: 'guidance' });
  expect((await withVariables({ XDG_CONFIG_HOME: 'a=b\nc' })).message).not.toContain('Denied');
  await person.run('set-level', 'guidance');
  expect(await edit(person, WARM)).toMatchObject({ decision: undefined, message: expect.any(String) });
});

test("the caller's shell settings don't reach the launcher", async () => {
  const { person } = await residentPerson();
  const env = {
    ...NO_COLD_PATH,
    BASH_ENV: person.write('../profile', 'echo profile; exit 2'),
    SHELLOPTS: 'errexit:nounset:xtrace',
    POSIXLY_CORRECT: '1',
    LC_ALL: 'C.UTF-8',
    IFS: 'a',
    PATH: '/nowhere',
  };
  expect(await edit(person, { env }, 'é😀')).toMatchObject({ ...DENIED, stderr: '' });
});

function useOldBashBranch(person: Scratch) {
  const launcher = join(PACKAGE, 'hooks/orchestrator-hook.sh');
  const copy = person.write('../orchestrator-hook.sh', person.read(launcher).replaceAll('BASH_VERSINFO[0]', '3'));
  const command = registeredCommand(person).replace(launcher, copy);
  person.write('.claude/settings.local.json', { hooks: { PreToolUse: [{ hooks: [{ command }] }] } });
}

test.each(['new', 'old'])(
  'a payload of any size arrives whole and leaves no file, read as %s bash does',
  async (age) => {
    const { person, resident } = await residentPerson();
    if (age === 'old') useOldBashBranch(person);
    const bare = JSON.stringify(person.payload('Write', { file_path: 'a' }));
    for (const size of [5000, 16_383, 16_384, 16_385, 32_767, 32_768, 32_769, 3_000_000]) {
      expect(await callRegistered(person, bare.padStart(size), WARM)).toMatchObject(DENIED);
    }
    expect(readdirSync(dirname(resident.file))).toHaveLength(1);
  },
);

test('faults and slow calls are left to the cold path, and the resident stays', async () => {
  const { person, resident } = await residentPerson();
  expect((await callRegistered(person, '{"tool_na')).notice).toContain('not valid JSON');
  expect((await edit(person, {}, 'x'.repeat(33 * 1024 * 1024))).notice).toContain('32 MiB');
  const longLine = person.payload('Bash', { command: `rm ${'a '.repeat(40_000)}` });
  expect((await callRegistered(person, longLine, WARM)).stderr).toContain('not judged');
  expect(await callRegistered(person, longLine)).toMatchObject(DENIED);

  const history = openHistory(person).exec('BEGIN IMMEDIATE');
  expect((await edit(person, WARM)).stderr).toContain('not judged');
  history.close();
  expect(await edit(person, WARM)).toMatchObject(DENIED);
  expect(recordedCalls(person)).toBe(2);
  expect((await person.json('status')).resident).toEqual({ pid: resident.pid });
});
