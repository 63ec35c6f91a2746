import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { newFleet } from '../../server/fleet/support';
import { bash, prompts, withClaude, write } from '../../support/agents';
import { runClaude } from '../../support/claude';
import { workerProcesses } from '../../support/coordinator';
import { delegateTasks, describeWithRedis } from '../../support/jobs';
import { type Scripts, startModelApi } from '../../support/model-api';
import { newPerson } from '../../support/person';
import type { Scratch } from '../../support/scratch';

const LOCAL = '.claude/settings.local.json';
const TOKEN = ['gateway', 'credential', '4821'].join('-');
const running = (command: string) => [{ hooks: [{ type: 'command', command }] }];

/** The shell has one model API, and the project another. */
async function withGateway(person: Scratch, scripts: Scripts) {
  const shells = await withClaude(person, scripts);
  const gateway = await startModelApi(scripts);
  onTestFinished(gateway.close);
  person.write('.gitignore', '.claude/\n.env\n');
  person.write('pkg/file', '');
  person.git('add', '.');
  person.git('commit', '--message=start');
  return { shells, gateway };
}

test('in a project with its own hooks and gateway, a job that leaves a server running completes at once', async () => {
  const person = newPerson();
  const server = bash('node -e "http.createServer().listen(0, \'127.0.0.1\')"', { run_in_background: true });
  const { shells, gateway } = await withGateway(person, {
    '@@one': [write('a.txt'), bash('node -p process.env.ANTHROPIC_AUTH_TOKEN'), server, { text: 'The server runs.' }],
  });
  const events = ['PreToolUse', 'SessionStart', 'UserPromptSubmit', 'Stop'];
  person.write(LOCAL, {
    env: { ANTHROPIC_BASE_URL: gateway.url, ANTHROPIC_AUTH_TOKEN: TOKEN },
    permissions: { allow: ['Bash(node:*)'] },
    hooks: Object.fromEntries(events.map((event) => [event, running(`touch "$HOME/${event}"`)])),
  });
  await person.run('install');
  const job = await person.json('delegate', 'a request for @@one');
  expect(job).toMatchObject({ code: 'ok', changes: { files: ['a.txt'] }, results: { tasks: [{ attempts: 1 }] } });
  expect(shells.requests).toEqual([]);
  expect(new Set(gateway.requests.map(({ headers }) => headers.authorization))).toEqual(new Set([`Bearer ${TOKEN}`]));
  expect(events.filter((event) => person.exists(join(person.home, event)))).toEqual(events);
  expect(workerProcesses(person)).toEqual([]);
  expect(await person.run('jobs', 'logs', job.job_id)).not.toContain(TOKEN);
  for (const file of ['jobs.db', 'jobs.db-wal']) expect(person.read(join(person.state, file))).not.toContain(TOKEN);
});

test.each<[string, (person: Scratch, gateway: object) => unknown, string]>([
  ['an ignored settings.json', (person, gateway) => person.write('.claude/settings.json', gateway), '.'],
  ["the top's local file, from a folder", (person, gateway) => person.write(LOCAL, gateway), 'pkg'],
  [
    "the main checkout's, which beats a worktree's",
    (person, gateway) => {
      person.git('worktree', 'add', '../linked');
      person.write(LOCAL, gateway);
      person.write(`../linked/${LOCAL}`, {
        model: 'claude-of-the-worktree',
        env: { ANTHROPIC_CUSTOM_HEADERS: 'x-a: b' },
      });
    },
    '../linked',
  ],
  ["no other folder's settings.json", (person, gateway) => person.write('.claude/settings.json', gateway), 'pkg'],
  ['no file that the host ignores', (person, gateway) => person.write(LOCAL, { ...gateway, verbose: 'yes' }), '.'],
])('a worker has the settings that claude -p has: %s', async (_, arrange, folder) => {
  const person = newPerson();
  const { shells, gateway } = await withGateway(person, {});
  arrange(person, {
    env: { ANTHROPIC_BASE_URL: gateway.url },
    model: 'claude-of-the-project',
    apiKeyHelper: 'cat .env',
  });
  person.write(join(folder, '.env'), TOKEN);
  const cwd = person.path(folder);
  const takeRequests = () =>
    [shells, gateway].map(({ requests }) =>
      requests.splice(0).map(({ headers, body }) => [headers.authorization, headers['x-a'], body.model]),
    );
  await runClaude({ cwd, env: person.env, prompt: 'a direct request' });
  const direct = takeRequests();
  expect(direct.flat()).toHaveLength(1);
  expect((await person.cli(['delegate', 'a delegated request'], { cwd })).exitCode).toBe(0);
  expect(takeRequests()).toEqual(direct);
});

describeWithRedis('on another machine', () => {
  test("the project's gateway beats that machine's own", async () => {
    const { person, addWorker } = await newFleet();
    const machine = newPerson();
    const { shells, gateway } = await withGateway(machine, {});
    await addWorker({ machine });
    person.write('.gitignore', '.claude/\n');
    person.write(LOCAL, { env: { ANTHROPIC_BASE_URL: gateway.url } });
    expect((await delegateTasks(person, prompts('a task'))).job.code).toBe('ok');
    expect([shells.requests.length, gateway.requests.length]).toEqual([0, 1]);
  });
});

test("a worker has the person's MCP servers, and reads but doesn't edit their additional directories", async () => {
  const person = newPerson();
  const shared = person.write('../shared/notes.txt', 'from the shared folder');
  const api = await withClaude(person, {
    '@@one': [{ tool: 'Read', input: { file_path: shared } }, write(person.path('../shared/new.txt')), write('a.txt')],
  });
  person.write(LOCAL, { permissions: { additionalDirectories: ['../shared'], defaultMode: 'bypassPermissions' } });
  await person.run('install');
  const mcpServers = { own: { command: 'touch', args: [join(person.home, 'server started')] } };
  person.write('../home/.claude.json', { projects: { [person.project]: { mcpServers } } });
  await delegateTasks(person, prompts('@@one'));
  expect(api.seen('@@one')).toContain('from the shared folder');
  expect([person.exists('../shared/new.txt'), person.exists('../home/server started')]).toEqual([false, true]);
});

test.each<[object, string | undefined]>([
  [{ permissions: { allow: 'Bash(ls:*)' } }, 'permissions.allow: expected a list'],
  [{ permissions: { defaultMode: 'accept' } }, 'permissions.defaultMode: expected default or'],
  [{ env: ['A=1'] }, 'env: expected an object'],
  [{ cleanupPeriodDays: '30' }, 'cleanupPeriodDays: expected a whole number'],
  [{ includeCoAuthoredBy: 'false' }, 'includeCoAuthoredBy: expected true or false'],
  [{ statusLine: { command: 'date' } }, 'statusLine.type: expected command'],
  [{ enabledPlugins: ['a@b'] }, 'enabledPlugins: expected an object'],
  [{ hooks: { PermissionRequest: [{ command: 'true' }] } }, 'hooks.PermissionRequest[0].hooks: expected a list'],
  [{ permissions: { allow: ['Bash(ls', 3] }, env: { A: 1 }, theme: 3, unheardOf: true }, undefined],
  [{ hooks: { Stop: [{ command: 'true' }] }, enabledMcpjsonServers: 'one' }, undefined],
])('install and doctor agree with Claude Code on whether it ignores %j', async (settings, cause) => {
  const person = newPerson();
  await withClaude(person, { '@@main': [bash('touch made')] });
  await person.run('install');
  const { hooks } = JSON.parse(person.read(LOCAL));
  person.write(LOCAL, { ...settings, hooks: { ...hooks, ...settings.hooks } });
  await runClaude({ cwd: person.project, env: person.env, prompt: '@@main', args: ['--allowedTools', 'Bash'] });
  expect(person.exists('made')).toBe(cause !== undefined);
  for (const command of ['doctor', 'install']) {
    const { exitCode, stdout, stderr } = await person.cli([command]);
    expect([exitCode, stdout + stderr]).toEqual([cause ? 1 : 0, expect.stringContaining(cause ?? '')]);
  }
});
