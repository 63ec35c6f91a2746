// Uses the built command to write a small database in the current format, which every later version must open. The
// API's replies about it are saved beside it. An existing fixture is never overwritten.
import assert from 'node:assert/strict';
import { copyFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { type DatabaseName, FORMATS, fixtureOf, type Recording } from '../test/common/sqlite/fixtures';
import { KEY, type Served, serve } from '../test/support/coordinator';
import { PACKAGE, Scratch } from '../test/support/scratch';
import { Database } from '../test/support/sqlite';

/** For each database, a function that fills it and returns the API paths that show its content. */
const FILLERS: Record<DatabaseName, (person: Scratch, server: Served) => Promise<string[]>> = {
  async history(person) {
    await person.run('enable');
    for (const command of ['git status', 'cat café.md', 'cat b.md', 'npm test', 'rm a']) await person.bash(command);
    await person.call('Agent', { subagent_type: 'general-purpose', prompt: 'run the tests' });
    await person.call('AToolOfTheFuture', {}, { session_id: 'second' });
    return ['/sessions', '/sessions/session/decisions', '/sessions/second/decisions'];
  },
  async jobs(person, server) {
    const child = { prompt: 'the child job', delegate: true, after: ['write'], tasks: [{ run: 'cat café.txt' }] };
    const applied = await server.runJob([{ id: 'write', run: 'echo ☕ | tee café.txt' }, child], {
      idempotencyKey: 'once',
    });
    await person.run('jobs', 'apply', applied.job_id);
    const failed = await server.runJob([{ run: 'touch half; echo broken; exit 3' }, { run: 'true', after: ['1'] }]);
    const discarded = await server.runJob([{ run: 'touch unwanted' }], { session_id: 'session' });
    await person.run('jobs', 'discard', discarded.job_id);
    const ids = [applied, failed, discarded].map((job) => job.job_id);
    return ['/jobs', ...ids.flatMap((id) => [`/jobs/${id}/results`, `/jobs/${id}/tree`])];
  },
};

async function make(name: DatabaseName, fixture: string, person: Scratch): Promise<void> {
  const server = await serve(person);
  const recording: Recording = { madeAt: Date.now(), replies: {} };
  try {
    for (const path of await FILLERS[name](person, server)) recording.replies[path] = (await server.request(path)).body;
  } finally {
    await server.stop();
  }
  const file = join(person.state, `${name}.db`);
  new Database(file).exec('VACUUM').close();
  const bytes = readFileSync(file);
  for (const text of [PACKAGE, `${homedir()}/`, KEY]) assert(!bytes.includes(text), `${name}.db holds ${text}`);
  mkdirSync(dirname(fixture), { recursive: true });
  copyFileSync(file, `${fixture}.db`);
  writeFileSync(`${fixture}.json`, `${JSON.stringify(recording, null, 2)}\n`);
  console.log(`made ${fixture}.db`);
}

for (const name of Object.keys(FORMATS) as DatabaseName[]) {
  const fixture = fixtureOf(name, FORMATS[name]);
  if (existsSync(`${fixture}.db`)) continue;
  const person = new Scratch();
  await make(name, fixture, person).finally(() => person.remove());
}
