import { describe, expect, test } from 'vitest';
import type { Scripts } from '../../support/model-api';
import { newPerson } from '../../support/person';
import { DRIVERS, HOSTS, runHost, trustCodexHooks } from './hosts';
import { type Host, withHosts } from './setups';

async function installed(host: Host, scripts: Scripts, hookHost: string = host) {
  const person = newPerson();
  const api = await withHosts(person, [host], scripts);
  await person.run('install', '--host', hookHost);
  if (host === 'codex') await trustCodexHooks(person);
  return { person, api };
}

describe.each(HOSTS)('%s', (host) => {
  const { write, shell, subagent } = DRIVERS[host];

  test("the main agent's edit is denied with the reason, a subagent's lands, and a delegation becomes a job", async () => {
    const { person, api } = await installed(host, {
      '@@main': [write('main.txt'), ...subagent('[native] @@sub')],
      '@@sub': [write('sub.txt')],
      '@@routed': subagent('the work for @@job'),
      '@@job': [write('job.txt')],
    });
    await person.run('config', 'set', 'delegation.route', 'jobs');
    await runHost(host, person, 'editing', '@@main');
    expect(api.toolResults('@@main')[0]?.text).toMatch(
      /Project policy.*main\.txt.*Denied: violation 1\/3\. Delegate: /,
    );
    expect([person.exists('main.txt'), person.read('sub.txt')]).toEqual([false, 'written\n']);
    expect(api.seen('@@main')).toContain('makes you the orchestrator');
    expect(api.seen('@@sub')).not.toMatch(/makes you the orchestrator|Project policy/);

    await runHost(host, person, 'editing', '@@routed');
    const [, id = 'none'] = /runs as job (\S+) instead/.exec(api.seen('@@routed')) ?? [];
    await person.run('jobs', 'wait', id);
    expect(person.exists('job.txt')).toBe(false);
    await person.run('jobs', 'apply', id);
    await person.run('uninstall');
    expect(person.git('status', '--porcelain')).toBe('?? job.txt\n?? sub.txt\n');
    expect((await person.json('status')).hooks).toEqual([]);
  });

  test("advice reaches the model, and skips none of the host's own prompts", async () => {
    const unasked = host === 'gemini' ? shell('touch unasked.txt') : write('unasked.txt');
    const { person, api } = await installed(host, { '@@advised': [write('advised.txt')], '@@unasked': [unasked] });
    // Gemini only advises, at any level, until delegations become jobs.
    if (host !== 'gemini') await person.run('set-level', 'guidance');
    await runHost(host, person, 'editing', '@@advised');
    await runHost(host, person, 'asking', '@@unasked');
    expect(api.seen('@@advised')).toContain('It runs, but this is work for a worker');
    expect(api.requests.some(({ marker }) => marker === '@@unasked')).toBe(true);
    expect([person.exists('advised.txt'), person.exists('unasked.txt')]).toEqual([true, false]);
  });
});

test("Copilot counts a call once through Claude Code's file, with or without its own", async () => {
  const { write } = DRIVERS.copilot;
  const { person, api } = await installed(
    'copilot',
    { '@@one': [write('a')], '@@both': [write('a'), write('b')] },
    'claude',
  );
  await runHost('copilot', person, 'editing', '@@one');
  await person.run('install', '--host', 'copilot');
  await person.run('set-level', 'moderate');
  await runHost('copilot', person, 'editing', '@@both');
  expect(api.toolResults('@@one')[0]?.text).toMatch(/violation 1\/3.*task\(agent_type/);
  expect((await person.json('status')).sessions).toMatchObject([
    { host: 'copilot', violations: 2 },
    { host: 'copilot', violations: 1 },
  ]);
});
