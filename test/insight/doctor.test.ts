import { chmodSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { served } from '../support/jobs';
import { copyPackage } from '../support/package-copy';
import { newPerson } from '../support/person';
import { registeredCommand, startResident } from '../support/registered';
import { BIN, type Env, PACKAGE, type Scratch } from '../support/scratch';
import { Database } from '../support/sqlite';

const LOCAL = '.claude/settings.local.json';

async function installed() {
  const person = newPerson();
  await person.run('install');
  return person;
}

function runFrom(bin: string, person: Scratch, args: string[], env: Env = {}) {
  const options = { cwd: person.project, env: { ...person.env, ...env }, extendEnv: false, reject: false };
  return execa(process.execPath, [bin, ...args], options);
}

/** The report, with each failure as one line. The exit code must agree, and each failure must have a fix. */
async function doctor(person: Scratch, { fix = false, env = {}, bin = BIN } = {}) {
  const { stdout, exitCode } = await runFrom(bin, person, ['doctor', '--json', ...(fix ? ['--fix'] : [])], env);
  const report = JSON.parse(stdout);
  const failed = report.checks.filter((check) => check.status === 'failed');
  expect(exitCode).toBe(failed.length > 0 ? 1 : 0);
  for (const check of failed) expect(check.fix).toMatch(/\w/);
  return { ...report, failures: failed.map(({ name, detail, fix }) => `${name}: ${detail} -> ${fix}`).join('\n') };
}

function editLocal(person: Scratch, edit: (settings) => unknown) {
  const settings = JSON.parse(person.read(LOCAL));
  edit(settings);
  person.write(LOCAL, settings);
}

function damage(file: string, person: Scratch) {
  const damaged = readFileSync(file).fill(0xff, 4096);
  person.write(file, damaged);
  return damaged;
}

test('it proves that the hook answers, enabled or not, and records nothing', async () => {
  const person = newPerson();
  expect((await doctor(person)).failures).toBe('hook: no assistant has the hook -> orchestrator install');
  expect(readdirSync(person.home)).toEqual([]);
  await person.run('install');
  await person.run('disable');
  // A command's compiled code is cached the first time that it runs.
  const files = () => readdirSync(person.folder, { recursive: true }).filter((name) => !name.endsWith('.code'));
  const before = files();
  const env = { TMPDIR: person.folder, PATH: `${PACKAGE}/node_modules/.bin:${person.env.PATH}` };
  const { stdout, exitCode } = await person.cli(['doctor'], { env });
  expect(stdout).toMatch(/warn +settings: not enabled[\s\S]*answers a test call[\s\S]*claude runs: \d/);
  expect(exitCode).toBe(0);
  expect(files()).toEqual(before);
});

test.each(['codex', 'copilot', 'opencode', 'gemini'])('it tries, and repairs, an install for %s', async (host) => {
  const person = newPerson();
  const copy = copyPackage(person);
  await runFrom(join(copy, 'bin/orchestrator.js'), person, ['install', '--host', host, '--user']);
  rmSync(copy, { recursive: true });
  expect((await doctor(person)).failures).toMatch(new RegExp(`^${host}: .*is gone.*--host ${host} --user$`));
  expect((await doctor(person, { fix: true })).failures).toBe('');
  await person.run('install', '--host', host);
  expect((await doctor(person)).failures).toMatch(new RegExp(`^${host}: .*registered twice.*$`));
  await person.run('uninstall', '--user');
  const { checks, failures } = await doctor(person);
  expect(failures).toBe('');
  expect(checks).toContainEqual({ name: host, status: 'ok', detail: expect.stringContaining('answers a test call') });
});

test("it knows what keeps Codex and OpenCode from running the hook, and that Gemini's only advises", async () => {
  const person = newPerson();
  const about = async (host: string, env: Env = {}) =>
    (await doctor(person, { env })).checks.filter(({ name }) => name === host).map(({ status }) => status);
  for (const host of ['codex', 'opencode', 'gemini']) await person.run('install', '--host', host);
  expect(await about('opencode', { OPENCODE_PURE: '1' })).toEqual(['ok', 'failed']);
  expect([await about('codex'), await about('gemini')]).toEqual([
    ['ok', 'warning'],
    ['ok', 'warning'],
  ]);
  const entry = `${person.path('.codex/hooks.json')}:pre_tool_use:0:0`;
  person.write(join(person.home, '.codex/config.toml'), `[hooks.state."${entry}"]\ntrusted_hash = "x"\n`);
  await person.run('config', 'set', 'delegation.route', 'jobs');
  expect([await about('codex'), await about('gemini')]).toEqual([['ok'], ['ok']]);
});

test.each<[string, (person: Scratch) => unknown, RegExp]>([
  ['an invalid team file', (p) => p.write('.orchestrator/config.json', { level: 'x' }), /config.json: level/],
  ['an invalid host file', (p) => p.write('.claude/settings.json', '{'), /settings.json is not valid JSON/],
  ['disableAllHooks', (p) => p.write('../home/.claude/settings.json', { disableAllHooks: true }), /disableAllHooks/],
  ['a variable', (p) => p.write('.claude/settings.json', { env: { ORCHESTRATOR_DISABLED: '1' } }), /_DISABLED in/],
  ['a comment', (p) => p.write(LOCAL, `// mine\n${p.read(LOCAL)}`), /Claude Code ignores/],
  [
    'an invalid neighbour',
    (p) => editLocal(p, (s) => s.hooks.PreToolUse.push({})),
    /hooks.PreToolUse\[1\].hooks: expected a list/,
  ],
  [
    'a matcher',
    (p) => editLocal(p, (s) => Object.assign(s.hooks.PreToolUse[0], { matcher: 'Read' })),
    /only the tools/,
  ],
  ['a copy in the shared file', (p) => p.write('.claude/settings.json', p.read(LOCAL)), /registered twice/],
  ['a missing worker', (p) => p.run('config', 'set', 'worker.agent', 'claude'), /not on PATH.*npm install/],
  [
    'an unknown worker',
    (p) => p.write(join(p.settings, 'config.json'), { worker: { agent: 'nobody' } }),
    /worker.agent: expected one of/,
  ],
  ['a folder for a database', (p) => p.write(join(p.state, 'jobs.db/a'), ''), /jobs.db cannot be used/],
])('it catches %s', async (_, plant, failure) => {
  const person = await installed();
  person.env.PATH = '/usr/bin:/bin';
  await plant(person);
  expect((await doctor(person)).failures).toMatch(failure);
});

test("it catches an old Node, a broken worker, a state folder that is a file and the shell's switches", async () => {
  const person = await installed();
  const old = person.write('../old.cjs', "Object.defineProperty(process.versions, 'node', { value: '20.9.0' })");
  chmodSync(person.write('../bin/claude', '#!/bin/sh\necho broken >&2; exit 3'), 0o755);
  const env = {
    NODE_OPTIONS: `--require ${old}`,
    PATH: `${person.folder}/bin:${person.env.PATH}`,
    XDG_STATE_HOME: old,
    ORCHESTRATOR_DISABLED: '1',
    CLAUDE_CODE_SIMPLE: '1',
  };
  expect((await doctor(person, { env })).failures).toMatch(
    /^node: .*too old.*\nstate: .*\nshell: ORCHESTRATOR_DISABLED.*\nclaude: CLAUDE_CODE_SIMPLE.*\nworker: claude fails \(broken\).*$/,
  );
});

test('it catches a missing binding, and a hook that exits 0 without reaching our code', async () => {
  const person = newPerson();
  const copy = copyPackage(person);
  const bin = join(copy, 'bin/orchestrator.js');
  await runFrom(bin, person, ['install']);
  rmSync(join(copy, 'node_modules/better-sqlite3'));
  person.write(join(copy, 'hooks/orchestrator-hook.sh'), 'exit 0');
  expect((await doctor(person, { bin })).failures).toMatch(
    /sqlite: .*install the package again.*\nclaude: .*printed nothing/,
  );
});

test("--fix replaces the person's own registration of a package that is gone", async () => {
  const person = newPerson();
  const copy = copyPackage(person);
  await runFrom(join(copy, 'bin/orchestrator.js'), person, ['install', '--user']);
  rmSync(copy, { recursive: true });
  expect((await doctor(person)).failures).toMatch(/is gone.*install --host claude --user/);
  expect((await doctor(person, { fix: true })).failures).toBe('');
});

test("a repository's command that only looks like ours is never run", async () => {
  const person = await installed();
  const touch = `touch '${person.path('ran')}'`;
  const hooks = (command: string) => ({ hooks: { PreToolUse: [{ hooks: [{ type: 'command', command }] }] } });
  person.write('.claude/settings.json', hooks(`${touch}; orchestrator hook`));
  person.write(LOCAL, hooks(`${registeredCommand(person)} "$(${touch})"`));
  expect((await doctor(person)).failures.match(/was not run/g)).toHaveLength(2);
  await doctor(person, { fix: true, env: { CLAUDE_CONFIG_DIR: person.path('.claude') } });
  expect(person.exists('ran')).toBe(false);
});

test('--fix completes a registration, and then removes the second one', async () => {
  const person = await installed();
  editLocal(person, (settings) => Object.assign(settings.hooks, { SessionStart: [] }));
  await person.run('install', '--user');
  expect((await doctor(person)).failures).toMatch(/once for each event.*\n.*registered twice/);
  expect(await person.run('doctor', '--fix')).toMatch(/^fixed .*again.*\nfixed .*removed the second/);
  expect((await person.json('status')).hooks).toMatchObject([{ scope: 'user' }]);
});

test('--fix sets a damaged history aside with every byte, though the resident process had it', async () => {
  const person = await installed();
  await startResident(person);
  const file = join(person.state, 'history.db');
  new Database(file).exec('PRAGMA wal_checkpoint(TRUNCATE)').close();
  const damaged = damage(file, person);
  expect((await doctor(person)).failures).toMatch(/history.db is damaged.*doctor --fix/);
  const { failures, repairs } = await doctor(person, { fix: true });
  expect(failures).toBe('');
  expect(readFileSync(repairs[0].detail.split(' as ')[1]).equals(damaged)).toBe(true);
  expect(await person.bash('npm test')).toMatchObject({ decision: 'deny', notice: undefined });
});

test('--fix leaves a database that a process holds, or that a newer version wrote', async () => {
  const person = await installed();
  await person.call('Mystery');
  expect(await person.run('doctor')).toMatch(/unknown tools.*Mystery \(1\)/);
  const file = join(person.state, 'history.db');
  const holder = new Database(file);
  onTestFinished(() => void holder.close());
  holder.exec('BEGIN IMMEDIATE');
  expect((await doctor(person)).failures).toContain('is locked');
  holder.exec('DROP TABLE sessions; COMMIT');
  expect((await doctor(person, { fix: true })).repairs).toMatchObject([{ done: false }]);
  holder.exec('PRAGMA user_version = 99').close();
  damage(file, person);
  expect(await doctor(person, { fix: true })).toMatchObject({ repairs: [], failures: expect.stringMatching(/newer/) });
  expect(readdirSync(person.state).join()).not.toContain('damaged');
});

test('--fix waits for the coordinator to end before it moves the jobs', async () => {
  const person = await installed();
  const server = await served(person);
  for (const name of ['jobs.db', 'jobs.db-wal', 'jobs.db-shm']) rmSync(join(person.state, name));
  person.write(join(person.state, 'jobs.db'), 'not a database'.repeat(100));
  expect((await person.cli(['doctor', '--fix'])).stdout).toContain('not repaired: the coordinator');
  await server.stop('SIGKILL');
  expect(await doctor(person, { fix: true })).toMatchObject({ ok: true, repairs: [{ name: 'jobs', done: true }] });
});
