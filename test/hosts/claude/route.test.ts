import { chmodSync } from 'node:fs';
import { expect, test } from 'vitest';
import { bash, withClaude, write } from '../../support/agents';
import { runClaude } from '../../support/claude';
import { enabledPerson, newPerson, PASS } from '../../support/person';
import { BIN } from '../../support/scratch';

const agent = (prompt: string, subagent_type = 'general-purpose') => ({
  description: 'some work',
  prompt,
  subagent_type,
});
const jobIn = ({ message }) => /jobs wait (\w+)/.exec(message)?.[1];

async function routingPerson() {
  const person = await enabledPerson();
  await person.run('config', 'set', 'delegation.route', 'jobs');
  return person;
}

test("the main agent's Agent call becomes one job, and it waits with the command that it was given", async () => {
  const person = await routingPerson();
  // Registered twice, under two spellings, so that the host delivers each call twice.
  await person.run('install');
  person.write('../home/.claude/settings.json', {
    hooks: { PreToolUse: [{ hooks: [{ type: 'command', command: `node ${BIN} hook` }] }] },
  });
  const api = await withClaude(person, {
    '@@main': [
      { tool: 'Agent', input: agent('@@worker') },
      ({ lastResult }) => bash(/`(.*?)`/.exec(lastResult.text)[1]),
    ],
    '@@worker': [write('a.txt'), { text: 'the worker reports' }],
  });
  person.write('../bin/orchestrator', `#!/bin/sh\nexec node ${BIN} "$@"`);
  chmodSync(person.path('../bin/orchestrator'), 0o755);
  const env = { ...person.env, PATH: `${person.path('../bin')}:${person.env.PATH}` };
  await runClaude({ cwd: person.project, env, prompt: '@@main', args: ['--allowedTools', 'Bash(orchestrator:*)'] });
  const { jobs } = await person.json('jobs', 'list');
  expect(jobs).toMatchObject([{ code: 'ok' }]);
  expect(api.toolResults('@@main')[1].text).toMatch(
    new RegExp(`the worker reports.*orchestrator jobs apply ${jobs[0].job_id}`, 's'),
  );
  expect(api.seen('@@main')).toContain('To commit or push, put [native]');
});

test("a session's next job starts from its unapplied patch, and applying that one brings both", async () => {
  const person = await routingPerson();
  await withClaude(person, { '@@first': [write('a.txt')], '@@second': [bash('cp a.txt b.txt')] });
  const ids = [];
  for (const marker of ['@@first', '@@second']) {
    ids.push(jobIn(await person.call('Agent', agent(marker))));
    await person.run('jobs', 'wait', ids.at(-1));
  }
  expect(await person.run('jobs', 'wait', ids[1])).toContain(`Applying it also brings ${ids[0]}`);
  expect(await person.run('jobs', 'diff', ids[1])).toMatch(new RegExp(`^# From job ${ids[0]}.*b/a.txt.*b/b.txt`, 's'));
  expect(await person.json('jobs', 'apply', ids[1])).toMatchObject({ files: ['a.txt', 'b.txt'] });
  expect((await person.json('jobs', 'show', ids[0])).changes.applied).toBe(true);
});

test('a job uses the model that the call asked for', async () => {
  const person = await routingPerson();
  const api = await withClaude(person, { '@@cheap': [] });
  await person.run('jobs', 'wait', jobIn(await person.call('Agent', { ...agent('@@cheap'), model: 'haiku' })));
  expect(api.requests.at(-1).body.model).toContain('haiku');
});

test.each([
  ['Explore', 'default'],
  ['general-purpose', 'plan'],
])('%s in %s mode gets a read-only worker', async (type, permission_mode) => {
  const person = await routingPerson();
  const api = await withClaude(person, { '@@look': [write('a.txt')] });
  await person.run('jobs', 'wait', jobIn(await person.call('Agent', agent('@@look', type), { permission_mode })));
  expect(api.toolResults('@@look')).toMatchObject([{ isError: true }]);
});

test("calls that must stay native do, and one that can't be submitted passes with a warning", async () => {
  const person = await routingPerson();
  person.write('.claude/settings.json', { permissions: { deny: ['Agent(Explore)'], ask: ['Task(Plan)'] } });
  for (const input of [
    agent('[native] commit it'),
    agent('look', 'Explore'),
    agent('think', 'Plan'),
    agent('go on', 'fork'),
  ]) {
    expect(await person.call('Agent', input)).toMatchObject(PASS);
  }
  expect(await person.call('Agent', agent('nested'), { agent_id: 'a' })).toMatchObject(PASS);
  const failed = await person.call('Agent', agent('work'), {}, { env: { ORCHESTRATOR_API_URL: 'file:///nowhere' } });
  expect(failed).toMatchObject({
    decision: undefined,
    message: expect.stringContaining('runs as usual'),
    notice: expect.stringContaining('http'),
  });
  const withoutGit = newPerson({ git: false });
  withoutGit.write('../home/.config/orchestrator/config.json', { enabled: true, delegation: { route: 'jobs' } });
  expect(await withoutGit.call('Agent', agent('edit in place'))).toMatchObject(PASS);
});
