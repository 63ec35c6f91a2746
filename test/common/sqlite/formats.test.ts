import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { served } from '../../support/jobs';
import { DENIED, enabledPerson, newPerson } from '../../support/person';
import { Database } from '../../support/sqlite';
import { FORMATS, fixtureOf, type Recording } from './fixtures';

const EVERY_FORMAT = Object.entries(FORMATS).flatMap(([name, latest]) =>
  Array.from({ length: latest }, (_, index) => ({ name, format: index + 1 })),
);

test.each(EVERY_FORMAT)('$name of format $format opens whole, and takes new work', async ({ name, format }) => {
  const fixture = fixtureOf(name, format);
  const { madeAt, replies }: Recording = JSON.parse(readFileSync(`${fixture}.json`, 'utf8'));
  const person = await enabledPerson();
  person.write(join(person.state, `${name}.db`), readFileSync(`${fixture}.db`));
  // By today's date, all of it would be pruned.
  const clock = `const { now } = Date; Date.now = () => now() - ${Date.now() - madeAt};`;
  person.env.NODE_OPTIONS = `--require "${person.write(join(person.home, 'clock.cjs'), clock)}"`;

  const server = await served(person);
  for (const [path, body] of Object.entries(replies)) expect(await server.request(path), path).toMatchObject({ body });

  expect((await server.runJob([{ run: 'true' }])).code).toBe('ok');
  const reply = await person.call('Write', { file_path: 'a' }, { session_id: 'new' });
  expect(reply).toMatchObject({ ...DENIED, notice: undefined });
  expect(await person.json('log')).toHaveLength(1);
  // It checks the file's integrity, and that every table, index and trigger is there.
  expect((await person.cli(['doctor'])).stdout).toMatch(new RegExp(`^ok .*${name}\\.db`, 'm'));
});

test("a newer version's ledger is refused and untouched", async () => {
  const person = newPerson();
  const file = person.write(join(person.state, 'jobs.db'), readFileSync(`${fixtureOf('jobs', FORMATS.jobs)}.db`));
  new Database(file).exec(`CREATE TABLE later (x); PRAGMA user_version = ${FORMATS.jobs + 1}`).close();
  const before = readFileSync(file);
  for (const args of [['serve'], ['jobs', 'list'], ['jobs', 'prune'], ['delegate', 'a long enough request']]) {
    expect(await person.cli(args)).toMatchObject({
      exitCode: 1,
      stderr: expect.stringMatching(/^error: .*jobs\.db.*a newer version wrote it.*Upgrade orchestrator$/),
    });
  }
  expect(readFileSync(file).equals(before)).toBe(true);
  expect(readdirSync(person.state).filter((name) => name.startsWith('jobs.db'))).toEqual(['jobs.db']);
});
