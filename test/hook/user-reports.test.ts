import { mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { DENIED, enabledPerson, openBreaker, PASS } from '../support/person';
import { Database } from '../support/sqlite';

test("a subagent's edit passes, with the main agent's breaker open too", async () => {
  const person = await enabledPerson();
  await openBreaker(person);
  expect(await person.call('Edit', { file_path: 'a.ts' }, { agent_id: 'a1' })).toMatchObject(PASS);
  expect(await person.bash('npm test', { agent_id: 'a1' })).toMatchObject(PASS);
});

test.each(['Task', 'Agent'])('%s passes, breaker open or not', async (tool) => {
  const person = await enabledPerson();
  expect(await person.call(tool, { prompt: 'x' })).toMatchObject(PASS);
  await openBreaker(person);
  expect(await person.call(tool, { prompt: 'x' })).toMatchObject(PASS);
});

test.each([
  'sed -i s/a/b/ a.ts',
  'echo x | tee a.ts',
  `python3 -c "open('a','w')"`,
  'cat <<EOF > a.ts\nx\nEOF',
  'cat <<EOF > a.ts',
  'diff <(sed -i s/a/b/ f) x',
  "bash -c 'echo x > a'",
])('a write through the shell is denied: %s', async (command) => {
  expect(await (await enabledPerson()).bash(command)).toMatchObject(DENIED);
});

test.each(["git status --porcelain | awk '{print $1}' | sort", 'echo "a -> b"'])(
  'a line that changes nothing passes, and is no lookup: %s',
  async (command) => {
    const person = await enabledPerson();
    await openBreaker(person);
    expect(await person.bash(command)).toMatchObject(PASS);
  },
);

test('prose in a search pattern is a lookup', async () => {
  const person = await enabledPerson();
  expect(await person.bash('grep -rn "git commit" docs')).toMatchObject(PASS);
  expect((await person.bash('grep -rn "git commit" docs')).message).toContain('repeated search lookup');
});

test('a plan file passes, and a worktree under .claude does not', async () => {
  const person = await enabledPerson();
  expect(await person.call('Write', { file_path: join(person.home, '.claude/plans/p.md') })).toMatchObject(PASS);
  expect(await person.call('Write', { file_path: person.path('.claude/worktrees/w/a.ts') })).toMatchObject(DENIED);
});

test('an open breaker leaves the cure and other sessions alone', async () => {
  const person = await enabledPerson();
  await openBreaker(person);
  expect(await person.bash('orchestrator status')).toMatchObject(PASS);
  expect(await person.call('Read', { file_path: 'a' }, { session_id: 'new' })).toMatchObject(PASS);
  expect(await person.call('Read', { file_path: 'a' })).toMatchObject(DENIED);
});

test('garbage in the database warns, judges what it can, and is kept', async () => {
  const person = await enabledPerson();
  const file = person.write(join(person.state, 'history.db'), 'garbage '.repeat(1000));
  expect(await person.call('Agent')).toMatchObject({ decision: undefined, notice: expect.stringContaining(file) });
  expect(await person.call('Write', { file_path: 'a' })).toMatchObject(DENIED);
  for (const _ of [1, 2]) expect((await person.call('Read', { file_path: 'a' })).decision).toBeUndefined();
  expect(person.read(file)).toBe('garbage '.repeat(1000));
});

test('32 hooks at once on a new database lose no record, and exactly one Read passes', async () => {
  const person = await enabledPerson();
  const replies = await Promise.all(Array.from({ length: 32 }, (_, n) => person.call('Read', { file_path: `f${n}` })));
  expect(replies.filter((reply) => reply.notice)).toEqual([]);
  expect(replies.filter((reply) => reply.decision === undefined)).toHaveLength(1);
  const database = new Database(join(person.state, 'history.db'));
  expect(database.prepare('SELECT count(*) FROM calls').pluck().get()).toBe(32);
  database.close();
});

test('the policy holds five folders down, through a link and in a linked worktree, with no new folder', async () => {
  const person = await enabledPerson();
  const [deep, link, worktree] = [person.path('a/b/c/d/e'), join(person.folder, 'link'), join(person.folder, 'tree')];
  mkdirSync(deep, { recursive: true });
  symlinkSync(deep, link);
  person.git('commit', '--allow-empty', '-m', 'first');
  person.git('worktree', 'add', worktree);
  for (const cwd of [deep, link, worktree]) {
    expect(await person.call('Write', { file_path: 'x' }, { cwd, session_id: cwd })).toMatchObject(DENIED);
  }
  expect([readdirSync(deep), readdirSync(worktree)]).toEqual([[], ['.git']]);
});
