import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { expect, onTestFinished, test } from 'vitest';
import { served, untilSleeping } from '../support/jobs';
import { enabledPerson, newPerson, openBreaker } from '../support/person';
import type { Scratch } from '../support/scratch';
import { Database } from '../support/sqlite';

const DAY_MS = 86_400_000;

function copyLastCall(person: Scratch, changes: object) {
  const database = new Database(join(person.state, 'history.db'));
  const call = { ...(database.prepare('SELECT * FROM calls ORDER BY id DESC').get() as object), id: null, ...changes };
  database.prepare(`INSERT INTO calls VALUES (${Object.keys(call).map((name) => `@${name}`)})`).run(call);
  database.close();
}

async function statusLine(person: Scratch, input: object | string, env = {}) {
  const text = typeof input === 'string' ? input : JSON.stringify(input);
  const { stdout, stderr, exitCode } = await person.cli(['statusline'], { input: text, env });
  expect({ stderr, exitCode }).toEqual({ stderr: '', exitCode: 0 });
  return stdout;
}

test('before any call the reports are empty, and create nothing', async () => {
  const person = newPerson();
  expect(await person.run('log')).toContain('No decisions');
  expect(await person.json('log')).toEqual([]);
  expect(await person.run('stats')).toContain('No calls');
  expect(await statusLine(person, 'not JSON')).toBe('orchestrator off');
  expect(await person.cli(['log', '--session', 'x'])).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('no session x'),
  });
  expect(readdirSync(person.home)).toEqual([]);
});

test('log shows each decision and what opened the breaker, for the project or one session', async () => {
  const person = await enabledPerson();
  await person.bash('npm test');
  await person.call('Agent');
  await person.bash('git status', { session_id: 'second' });
  await openBreaker(person);
  await person.call('Grep');
  person.write('../other/.orchestrator/config.json', { enabled: true });
  await person.bash('make', { session_id: 'elsewhere', cwd: person.path('../other') });

  const entries = await person.json('log');
  expect(entries.map((entry) => entry.outcome).join()).toBe('deny,pass,pass,deny,deny,deny,deny');
  expect(entries[5]).toMatchObject({ opened_breaker: true, breaker_causes: ['Write a', 'Write b', 'Write c'] });
  expect(await person.run('log', '-n', '2')).toMatch(
    /^\S+, session session\n.* deny +Write c .*violation 3\)\n.*opened by: Write a; Write b; Write c\n.*Grep .*breaker was open\)$/,
  );
  expect(await person.json('log', '--session', 'sec')).toMatchObject([{ summary: 'git status' }]);
  expect((await person.cli(['log', '--session', 'se'])).stderr).toContain('several sessions');
});

test('log --follow prints a call that is made later, even the first ever', async () => {
  const person = await enabledPerson();
  const follower = person.cli(['log', '--follow', '--session', 'session']);
  onTestFinished(() => void follower.kill());
  const lines: string[] = [];
  await once(
    createInterface({ input: follower.stdout }).on('line', (line) => lines.push(line)),
    'line',
  );
  await person.bash('npm test');
  await person.bash('make', { session_id: 'other' });
  await person.bash('pwd');
  await expect.poll(() => lines.at(-1)).toContain('pwd');
  expect(lines).toEqual(
    [/No decisions/, /session session/, /deny +npm test/, /pass +pwd/].map((line) => expect.stringMatching(line)),
  );
  follower.kill('SIGINT');
  expect((await follower).exitCode).toBe(0);
});

test("stats counts by the person's days, and each rule that it offers works", async () => {
  const person = await enabledPerson({ rules: { block: ['Bash(git log:*)'] } });
  for (const command of ['npm test', 'npm test -- a', 'git log']) await person.bash(command);
  await person.call('Agent');
  await person.call('Grep');
  // 23:45 and 00:00 in Kathmandu.
  const midnight = Math.floor(Date.now() / DAY_MS - 3) * DAY_MS + 18.25 * 3_600_000;
  for (const at of [midnight - 1, midnight]) copyLastCall(person, { at });

  const stats = JSON.parse((await person.cli(['stats', '--json'], { env: { TZ: 'Asia/Kathmandu' } })).stdout);
  expect(stats.totals).toEqual({ calls: 7, delegations: 1, lookups: 3, violations: 3, denied: 3, breakers_opened: 1 });
  expect(stats.days.slice(0, 2)).toMatchObject([
    { date: new Date(midnight).toISOString().slice(0, 10), calls: 1 },
    { calls: 1 },
  ]);
  expect(stats.most_denied).toMatchObject([
    { count: 2, example: 'npm test -- a', allow_rule: 'Bash(npm test:*)' },
    { count: 1, example: 'git log', allow_rule: null },
  ]);
  expect((await person.json('stats', '--days', '2')).totals.calls).toBe(5);
  expect(await person.run('stats')).toMatch(/Total +7 +1 +3 +3 +3 +1\n[\s\S]*allow with Bash\(npm test:\*\)/);
  await person.run('config', 'add', 'rules.allow', stats.most_denied[0].allow_rule);
  expect((await person.bash('npm test')).stdout).toBe('');
});

test('tallies go when their calls do', async () => {
  const person = await enabledPerson();
  await person.call('Mystery');
  copyLastCall(person, { at: Date.now() - 31 * DAY_MS });
  const unknownTools = async () => JSON.parse((await person.cli(['doctor', '--json'])).stdout).unknown_tools;
  expect(await unknownTools()).toEqual([{ tool: 'Mystery', calls: 2 }]);
  await person.event('SessionStart');
  expect(await unknownTools()).toEqual([{ tool: 'Mystery', calls: 1 }]);
});

test("reports fit a narrow terminal, and an agent's text stays text", async () => {
  const person = await enabledPerson();
  const hostile = '\u001b]0;title\u0007\u009b2J\u202e';
  await person.call('Write', { file_path: `${'字'.repeat(40)}${hostile}/a` }, { session_id: hostile });
  for (const command of ['log', 'stats', 'doctor', 'statusline']) {
    const { stdout } = await person.cli([command], { env: { COLUMNS: '32', FORCE_COLOR: '1', NO_COLOR: '1' } });
    expect(stdout).not.toMatch(/[^\P{C}\n]/u);
    expect(stdout.replaceAll('字', '..')).not.toMatch(/.{33}/);
    expect(await person.cli([command, '--json'])).toMatchObject({ stdout: expect.not.stringMatching(/[^\P{C}\n]/u) });
  }
});

test("the status line follows the host's session, and survives a damaged history", async () => {
  const person = newPerson();
  await person.run('install');
  await openBreaker(person);
  const elsewhere = { session_id: 'session', workspace: { current_dir: person.home } };
  expect(await statusLine(person, elsewhere)).toBe('orchestrator strict · 3/3 violations · breaker OPEN');
  expect(await statusLine(person, '', { COLUMNS: '20' })).toBe('strict 3/3 OPEN');
  expect(await statusLine(person, { session_id: 'new' })).toBe('orchestrator strict · 0/3 violations · breaker closed');
  person.write(join(person.state, 'history.db-wal'), '');
  person.write(join(person.state, 'history.db'), 'x'.repeat(8192));
  expect(await statusLine(person, '')).toContain('run orchestrator doctor');
});

test("the status line counts this project's jobs only while their coordinator lives", async () => {
  const person = newPerson({ git: false });
  const server = await served(person);
  await server.client.submitJob('wait for a while', { tasks: [{ id: 'wait', run: 'sleep 600' }] });
  await untilSleeping(person, 1);
  expect(await statusLine(person, '')).toBe('orchestrator off · 1 job running');
  expect(await statusLine(person, { cwd: person.home })).toBe('orchestrator off');
  await server.stop('SIGKILL');
  expect(await person.json('statusline')).toMatchObject({ running_jobs: 0, has_fault: false });
  await untilSleeping(person, 0);
});
