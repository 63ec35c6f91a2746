import { describe, expect, test } from 'vitest';
import { workerProcesses } from '../../support/coordinator';
import { codesOf, delegateTasks } from '../../support/jobs';
import { newPerson } from '../../support/person';
import type { Scratch } from '../../support/scratch';
import { DRIVERS, HOSTS } from './hosts';
import { type Host, withHosts } from './setups';

const PARTICULARS = {
  codex: { cost_usd: null, model_calls: null },
  copilot: { cost_usd: null },
  opencode: {},
  // It turns down the path outside before it asks the hook.
  gemini: { cost_usd: null, model_calls: null, tool_calls: 6 },
};

/** Hooks that came with a clone, which nobody has trusted. OpenCode has no such trust. */
function addUntrustedHooks(person: Scratch) {
  const command = `touch '${person.home}/untrusted'`;
  const group = [{ hooks: [{ type: 'command', command }] }];
  person.write('.codex/hooks.json', { hooks: { PreToolUse: group } });
  person.write('.gemini/settings.json', { hooks: { BeforeTool: group } });
  person.write('.github/hooks/theirs.json', {
    version: 1,
    hooks: { preToolUse: [{ type: 'command', bash: command }] },
  });
}

async function delegate(person: Scratch, host: Host, ...args: string[]) {
  const { stdout, stderr } = await person.cli(['delegate', '--agent', host, '--json', ...args]);
  return stdout ? JSON.parse(stdout) : stderr;
}

describe.each(HOSTS)('%s', (host) => {
  const { write, shell } = DRIVERS[host];

  test('an agent edits its workspace, delegates and runs what is allowed, and no more', async () => {
    const person = newPerson();
    addUntrustedHooks(person);
    await withHosts(person, [host], {
      '@@parent': [
        write('parent.txt'),
        write(person.path('escape.txt')),
        shell('orchestrator delegate "the part for @@child"'),
        shell('git config test.allowed yes'),
        shell('git config test.allowed'),
        shell('git gc --quiet'),
        ({ body }) => ({ text: `reported ${/yes/.test(JSON.stringify(body).split('test.allowed').at(-1) ?? '')}` }),
      ],
      '@@child': [write('child.txt')],
    });
    // The person's own hook runs in the worker beside the job's.
    await person.run('install', '--host', host, '--user');
    // OpenCode asks only where it is told to. The workspace lacks this file.
    person.write('opencode.json', { permission: { bash: 'ask', edit: 'ask' } });
    person.write('.gitignore', 'opencode.json');
    const job = await delegate(person, host, 'the work for @@parent', '--allow', 'Bash(git config:*)');
    const usage = { tool_calls: 7, input_tokens: 90, output_tokens: 45, model_calls: 9, cost_usd: 0.00018 };
    expect(job, await person.run('jobs', 'logs', job.job_id)).toMatchObject({
      code: 'ok',
      usage: { ...usage, ...PARTICULARS[host] },
    });
    expect(job.results.tasks[0].output).toContain('reported true');
    // Codex's sandbox fails a command and doesn't say that it was the cause.
    if (host !== 'codex') expect(JSON.stringify(job)).toContain('Bash(git gc');
    expect(['parent.txt', 'escape.txt', '../home/untrusted'].filter((path) => person.exists(path))).toEqual([]);
    await person.run('jobs', 'apply', job.job_id);
    expect([person.read('parent.txt'), person.read('child.txt')]).toEqual(['written\n', 'written\n']);
  });

  test('an agent that starts in a subfolder reaches the whole workspace, ignored files too', async () => {
    const person = newPerson();
    person.write('pkg/file', '');
    person.write('.gitignore', '*.local');
    await withHosts(person, [host], { '@@inner': [write('../above.txt'), write('notes.local')] });
    const args = ['delegate', 'the work for @@inner', '--agent', host, '--json'];
    const { stdout } = await person.cli(args, { cwd: person.path('pkg') });
    expect(JSON.parse(stdout).changes.files).toEqual(['above.txt', 'pkg/notes.local']);
  });

  test('a read-only agent cannot write, in the folder itself and with everything allowed', async () => {
    const person = newPerson({ git: false });
    const api = await withHosts(person, [host], { '@@reader': [write('a.txt'), shell('touch b.txt')] });
    await person.run('config', 'set', 'worker.bypass_permissions', 'true');
    const job = await delegate(person, host, 'the work for @@reader', '--read-only', '--allow', 'Bash(touch:*)');
    expect(job.code).toBe('ok');
    expect([api.toolResults('@@reader').length, person.exists('a.txt'), person.exists('b.txt')]).toEqual([
      2,
      false,
      false,
    ]);
  });

  test('a 401 is not retried, an overload is left to us, and silence ends at the timeout', async () => {
    const person = newPerson();
    const api = await withHosts(person, [host], {
      '@@401': [{ status: 401 }],
      '@@503': [{ status: 503 }],
      '@@silent': [{ hang: true }],
    });
    const asked = (marker: string) => api.requests.filter((request) => request.marker === marker).length;
    const { job: refused } = await delegateTasks(person, [{ prompt: '@@401' }], '--agent', host);
    expect(refused.results.tasks).toMatchObject([{ code: 'auth_failed', attempts: 1 }]);
    await person.run('config', 'set', 'retry.max_attempts', '1');
    const { job } = await delegateTasks(
      person,
      [{ prompt: '@@503' }, { prompt: '@@silent', timeout_seconds: 15 }],
      '--agent',
      host,
    );
    expect(codesOf(job)).toEqual(['overloaded', 'task_timeout']);
    expect(Math.max(asked('@@401'), asked('@@503'))).toBeLessThanOrEqual(4);
    expect(job.usage).toMatchObject({ cost_usd: null, input_tokens: null });
    expect(workerProcesses(person)).toEqual([]);
  });
});

test('one run holds all four hosts to one count of tool calls', async () => {
  const person = newPerson();
  const scripts = HOSTS.map((host) => [`@@${host}`, [1, 2].map((n) => DRIVERS[host].write(`${host}${n}.txt`))]);
  const api = await withHosts(person, HOSTS, Object.fromEntries(scripts));
  const tasks = HOSTS.map((agent, index) => ({ id: agent, agent, prompt: `@@${agent}`, after: HOSTS.slice(0, index) }));
  const { job } = await delegateTasks(person, tasks, '--tool-calls', '7');
  expect(job).toMatchObject({ code: 'budget_exhausted', usage: { tool_calls: 7, cost_usd: null } });
  expect(codesOf(job)).toEqual(['ok', 'ok', 'ok', 'budget_exhausted']);
  expect(api.toolResults('@@gemini').filter(({ isError }) => !isError)).toHaveLength(1);
});
