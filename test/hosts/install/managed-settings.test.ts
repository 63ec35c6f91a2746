import { spawnSync } from 'node:child_process';
import { chmodSync, copyFileSync } from 'node:fs';
import { execa } from 'execa';
import { describe, expect, test } from 'vitest';
import { newPerson } from '../../support/person';
import { BIN, type HookReply, readReply, type Scratch } from '../../support/scratch';

const PRIVATE_MOUNTS = ['--map-root-user', '--mount'];
const canMount = spawnSync('unshare', [...PRIVATE_MOUNTS, 'true']).status === 0;
const CALL = { description: 'a review', prompt: 'review the parser', subagent_type: 'general-purpose' };

async function routingPerson() {
  const person = newPerson();
  await person.run('install');
  await person.run('config', 'set', 'delegation.route', 'jobs');
  return person;
}

/** Whether a reply made a job of the call. It waits for that job, so that none outlives the test. */
async function becameJob(person: Scratch, { message = '' }: HookReply) {
  const [, id] = /runs as job (\w+)/.exec(message) ?? [];
  if (id) await person.cli(['jobs', 'wait', id]);
  return id !== undefined;
}

const failuresOf = (report: string) =>
  JSON.parse(report)
    .checks.filter(({ name, status }) => name === 'claude' && status === 'failed')
    .map(({ detail }) => detail);

/** Runs the command where the scratch folder `etc` stands in for the machine's. */
async function withOwnEtc(person: Scratch, args: string[], input = '') {
  copyFileSync('/etc/passwd', person.write('../etc/passwd', ''));
  const shell = ['sh', '-c', 'mount --bind "$0" /etc && exec "$@"', person.path('../etc'), process.execPath, BIN];
  const options = { cwd: person.project, env: person.env, extendEnv: false, reject: false, input };
  return (await execa('unshare', [...PRIVATE_MOUNTS, ...shell, ...args], options)).stdout;
}

test.each([
  ['deny', 'Agent(model:opus)', { model: 'opus' }, true],
  ['ask', 'Task(model: op*)', { model: 'opus' }, true],
  ['deny', 'Agent(run_in_background:true)', { run_in_background: true }, true],
  ['deny', 'Agent(model:opus)', { model: 'haiku' }, false],
  ['deny', 'Agent(model:*)', {}, false],
])('with %s %s, a call with %j stays native: %s', async (list, rule, input, staysNative) => {
  const person = await routingPerson();
  person.write('.claude/settings.json', { permissions: { [list]: [rule] } });
  expect(await becameJob(person, await person.call('Agent', { ...CALL, ...input }))).toBe(!staysNative);
});

describe.skipIf(!canMount)("an organisation's drop-in files", () => {
  test('keep a call native', async () => {
    const person = await routingPerson();
    person.write('../etc/claude-code/managed-settings.d/10-agents.json', {
      permissions: { deny: ['Agent(model:opus)'] },
    });
    const call = (model: string) =>
      withOwnEtc(person, ['hook'], JSON.stringify(person.payload('Agent', { ...CALL, model })));
    expect(await call('opus')).toBe('');
    expect(await becameJob(person, readReply(await call('haiku')))).toBe(true);
  });

  test('are seen by doctor, the last one winning', async () => {
    const person = await routingPerson();
    person.write('../etc/claude-code/managed-settings.json', { allowManagedHooksOnly: true });
    person.write('../etc/claude-code/managed-settings.d/.hidden.json', { disableAllHooks: true });
    person.write('../etc/claude-code/managed-settings.d/20.json', {
      allowManagedHooksOnly: false,
      strictPluginOnlyCustomization: ['skills', 'hooks'],
    });
    expect(failuresOf(await withOwnEtc(person, ['doctor', '--json']))).toEqual([
      'strictPluginOnlyCustomization in /etc/claude-code/managed-settings.d/20.json switches the hook off',
    ]);
  });
});

test.each([
  [
    'win32',
    'reg',
    '[ "$2" = "HKLM\\SOFTWARE\\Policies\\ClaudeCode" ] && printf "\\r\\n    Settings    REG_SZ    "',
    'HKLM',
  ],
  ['darwin', 'plutil', 'true', 'com.anthropic.claudecode.plist'],
])('the policy of a simulated %s is seen', async (platform, program, lead, source) => {
  const person = await routingPerson();
  const policy = { disableAllHooks: true, permissions: { deny: ['Agent'] } };
  chmodSync(person.write(`../bin/${program}`, `#!/bin/sh\n${lead} && echo '${JSON.stringify(policy)}'`), 0o755);
  const pretend = `Object.defineProperty(process, 'platform', { value: '${platform}' });
    const fs = require('node:fs'), { existsSync } = fs;
    fs.existsSync = (path) => String(path).startsWith('/Library/Managed Preferences/com.') || existsSync(path);`;
  person.env.NODE_OPTIONS = `--require "${person.write('../pretend.cjs', pretend)}"`;
  person.env.PATH = `${person.path('../bin')}:${person.env.PATH}`;
  expect((await person.json('status')).hooks[0].fault).toMatch(new RegExp(`disableAllHooks in .*${source}`));
  expect((await person.call('Agent', CALL)).decision).toBeUndefined();
});

test.each(['CLAUDE_CODE_SAFE_MODE', 'CLAUDE_CODE_RESTRICTED'])('doctor sees %s', async (name) => {
  const person = await routingPerson();
  const doctor = async (env = {}) => failuresOf((await person.cli(['doctor', '--json'], { env })).stdout);
  expect([await doctor({ [name]: 'true' }), await doctor({ [name]: '0' })]).toEqual([
    [expect.stringContaining(name)],
    [],
  ]);
  person.write('../home/.claude/settings.json', { env: { [name]: '1' } });
  expect(await doctor()).toEqual([expect.stringContaining(`${name} in ${person.home}`)]);
});
