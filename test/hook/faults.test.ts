import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { closeHistory } from '../../src/hook/call/history-access';
import { replyTo } from '../../src/hook/main';
import { DENIED, enabledPerson, PASS } from '../support/person';
import { readReply } from '../support/scratch';
import { Database } from '../support/sqlite';

test.each([
  ['empty', () => ' \n'],
  ['not valid JSON', () => '{"tool_name": "Wri'],
  ['not a JSON object', () => '[1]'],
  ['no tool_name', () => '{}'],
  ['command is missing', () => '{"tool_name": "Bash", "tool_input": {"command": 1}}'],
  ['32 MiB', () => JSON.stringify({ tool_name: 'Write', tool_input: { content: 'x'.repeat(33 * 1024 * 1024) } })],
])('bad input gets no decision and its cause: %s', async (cause, input) => {
  const reply = await (await enabledPerson()).hook(input());
  expect(reply).toMatchObject({ decision: undefined, notice: expect.stringContaining(cause) });
});

test('other field names, unknown fields, a byte-order mark and no session are judged as usual', async () => {
  const person = await enabledPerson();
  expect(
    await person.hook(`\ufeff${JSON.stringify({ name: 'Bash', input: { command: 'rm x' }, new: 1 })}`),
  ).toMatchObject(DENIED);
});

test('a line that is too long or too deep is denied, saying why', async () => {
  const person = await enabledPerson();
  expect((await person.bash(`echo ${'x'.repeat(1024 * 1024)}`)).message).toContain('1 MiB');
  expect((await person.bash(`echo ${'$('.repeat(40)}pwd${')'.repeat(40)}`)).message).toContain('32');
});

test('a locked database costs the history, not the verdict', async () => {
  const person = await enabledPerson();
  await person.call('Read', { file_path: 'a' });
  const database = new Database(join(person.state, 'history.db')).exec('BEGIN IMMEDIATE');
  const [read, write] = await Promise.all(['Read', 'Write'].map((tool) => person.call(tool, { file_path: 'a' })));
  database.close();
  expect(read).toMatchObject({ decision: undefined, notice: expect.stringContaining('locked') });
  expect(write).toMatchObject(DENIED);
});

test("a newer version's database is refused and untouched", async () => {
  const person = await enabledPerson();
  const file = person.write(join(person.state, 'history.db'), '');
  new Database(file).exec('CREATE TABLE later (x); PRAGMA user_version = 99').close();
  const before = readFileSync(file);
  expect((await person.call('Agent')).notice).toContain('newer version');
  expect(readFileSync(file)).toEqual(before);
});

test('an invalid settings file is named, and the other layers apply', async () => {
  const person = await enabledPerson();
  const file = person.write('.orchestrator/config.json', '{ "level": "guidance" ]');
  const reply = await person.call('Write', { file_path: 'a' });
  expect(reply).toMatchObject({ ...DENIED, notice: expect.stringContaining(`${file} is not valid JSON`) });
  await person.run('disable');
  expect(await person.call('Write', { file_path: 'a' })).toMatchObject(PASS);
});

test('history is private, holds no secret or file content, and ends after 30 days', async () => {
  const person = await enabledPerson({ level: 'guidance' });
  await person.call('Write', { file_path: 'a', content: 'SENSITIVE' });
  for (const command of [
    'cat > a <<EOF\nSENSITIVE\nEOF',
    'echo SENSITIVE > a',
    'curl https://me:SENSITIVE@example.invalid',
    'API_TOKEN=SENSITIVE ./deploy --password SENSITIVE',
    `python3 -c "open('a','w').write('SENSITIVE')"`,
  ]) {
    await person.bash(command);
  }
  const file = join(person.state, 'history.db');
  expect([statSync(person.state).mode & 0o777, statSync(file).mode & 0o777]).toEqual([0o700, 0o600]);
  const database = new Database(file);
  const calls = () => database.prepare('SELECT * FROM calls').all();
  expect(calls()).toHaveLength(6);
  expect(JSON.stringify(calls())).not.toContain('SENSITIVE');
  database.prepare('UPDATE calls SET at = at - ? WHERE id < 3').run(31 * 24 * 3600 * 1000);
  await person.event('SessionStart');
  expect(calls()).toHaveLength(4);
  database.close();
});

test('no input crashes the hook, yields allow or overruns a message', async () => {
  const person = await enabledPerson();
  const text = fc.oneof(fc.string({ unit: 'binary' }), fc.string({ minLength: 700, maxLength: 900 }));
  const value = fc.oneof(text, fc.jsonValue());
  const payload = fc.record(
    {
      hook_event_name: fc.oneof({ weight: 9, arbitrary: fc.constant('PreToolUse') }, { weight: 1, arbitrary: value }),
      tool_name: fc.oneof(fc.constantFrom('Bash', 'Write', 'Read', 'Skill', 'PowerShell', 'WebFetch', 'Agent'), value),
      tool_input: fc.oneof(fc.record({ command: text, file_path: text, skill: text, url: text }), value),
      session_id: fc.oneof(fc.constantFrom('a', 'b'), value),
      tool_use_id: value,
    },
    { requiredKeys: ['tool_name', 'tool_input'] },
  );
  const bytes = fc.oneof(
    fc.uint8Array(),
    payload.map((each) => Buffer.from(JSON.stringify(each))),
  );
  await fc.assert(
    fc.asyncProperty(bytes, async (input) => {
      const reply = readReply(
        (
          await replyTo({
            host: 'claude',
            payload: input,
            env: person.env,
            cwd: person.project,
            id: crypto.randomUUID(),
          })
        ).reply,
      );
      expect(reply.message?.length ?? 0).toBeLessThanOrEqual(600);
    }),
    { seed: 2, numRuns: 600 },
  );
  closeHistory();
});
