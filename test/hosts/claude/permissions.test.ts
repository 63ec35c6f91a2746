import { join } from 'node:path';
import { expect, test } from 'vitest';
import { bash, prompts, withClaude, write } from '../../support/agents';
import { delegateTasks } from '../../support/jobs';
import { newPerson } from '../../support/person';

const errors = (results) => results.map(({ isError }) => isError);

test("the person's rules hold in the workspace, and apply refuses a denied path", async () => {
  const person = newPerson();
  for (const name of ['a.env', 'vault/key', 'other/key']) person.write(name, 'top secret');
  person.write('.gitignore', 'settings.local.json\n');
  person.write('.claude/settings.local.json', {
    permissions: {
      deny: ['Read(*.env)', 'Edit(/locked/**)'],
      ask: [`Read(/${person.project}/other/**)`],
      allow: ['Bash(node -e:*)'],
    },
  });
  person.write(join(person.home, '.claude/settings.json'), {
    permissions: { deny: [`Read(/${person.project}/vault/**)`] },
  });
  const read = (file_path: string) => ({ tool: 'Read', input: { file_path } });
  const roundTheRule = `node -e "fs.mkdirSync('locked'); fs.writeFileSync('locked/b', '')"`;
  const api = await withClaude(person, {
    '@@one': [
      read('a.env'),
      read('vault/key'),
      read('other/key'),
      write('locked/a'),
      write('free.txt'),
      bash(roundTheRule),
    ],
  });
  const { job } = await delegateTasks(person, prompts('@@one'));
  expect(errors(api.toolResults('@@one'))).toEqual([true, true, true, true, false, false]);
  expect(api.seen('@@one')).not.toContain('top secret');
  expect(await person.cli(['jobs', 'apply', job.job_id])).toMatchObject({
    exitCode: 1,
    stderr: expect.stringMatching(/permission_denied.*locked\/b/),
  });
  expect(person.exists('free.txt')).toBe(false);
});

test("a repository's allow rules count only once the person has trusted it", async () => {
  const person = newPerson();
  for (const name of ['settings.json', 'settings.local.json'])
    person.write(`.claude/${name}`, { permissions: { allow: ['Bash(node -e:*)'] } });
  person.git('add', '--force', '.');
  await withClaude(person, { '@@one': [bash('node -e 1')] });
  expect((await delegateTasks(person, prompts('@@one'))).job.code).toBe('permission_denied');
  person.write(join(person.home, '.claude.json'), { projects: { [person.project]: { hasTrustDialogAccepted: true } } });
  expect((await delegateTasks(person, prompts('@@one'))).job.code).toBe('ok');
});

test('a result never hides that its tests were refused, also from two levels down, and the named flag allows them', async () => {
  const person = newPerson();
  person.write('package.json', { scripts: { test: 'true' } });
  await withClaude(person, {
    '@@lead': [bash('orchestrator delegate "the part of @@coder"'), { text: 'All is well.' }],
    '@@coder': [write('a.txt'), bash('npm test 2>&1 | tail -5'), { text: 'All tests pass.' }],
  });
  const { job } = await delegateTasks(person, [{ prompt: '@@lead', delegate: true }]);
  const [firstLine] = job.results.tasks[0].output.split('\n');
  expect(firstLine).toMatch(/unverified.*--allow 'Bash\(npm test\)'/);
  expect(await person.run('jobs', 'wait', job.job_id)).toMatch(/^This work is unverified/);
  expect(await person.run('delegate', 'a request for @@lead', '--allow', 'Bash(npm test)')).not.toContain('unverified');
});

test('a child has no permission that its parent lacks, and a worker cannot change the settings', async () => {
  const person = newPerson();
  person.write('tasks.json', [{ run: 'touch "$HOME/ran"' }]);
  const attempts = ['--tasks tasks.json', '--allow Bash', '--in-place'].map((flags) =>
    bash(`orchestrator delegate "a child request" ${flags}`),
  );
  const api = await withClaude(person, {
    '@@one': [...attempts, bash('orchestrator config set worker.bypass_permissions true --user')],
  });
  await delegateTasks(person, prompts('@@one'), '--allow', 'Bash(orchestrator:*)');
  const refused = { isError: true, text: expect.stringContaining('permission_denied') };
  expect(api.toolResults('@@one')).toMatchObject([
    refused,
    refused,
    refused,
    { text: expect.stringContaining("person's choice") },
  ]);
  expect(person.exists(join(person.home, 'ran'))).toBe(false);
});

test("a read-only agent changes nothing, whatever the person's settings allow", async () => {
  const person = newPerson({ git: false });
  person.write(join(person.home, '.claude/settings.json'), { permissions: { allow: ['Bash', 'Edit'] } });
  const api = await withClaude(person, {
    '@@one': [write('a.txt'), bash('touch b.txt'), { tool: 'Glob', input: { pattern: '*' } }],
  });
  expect((await delegateTasks(person, prompts('@@one'), '--read-only')).job.code).toBe('ok');
  expect([errors(api.toolResults('@@one')), person.exists('a.txt'), person.exists('b.txt')]).toEqual([
    [true, true, false],
    false,
    false,
  ]);
});

test("the person's ignored guard scripts, notes and model reach a worker in any folder", async () => {
  const person = newPerson();
  person.write('.gitignore', '.claude/\nCLAUDE.local.md\n');
  person.write('CLAUDE.local.md', 'Mind the private note.');
  person.write('.claude/guard.sh', 'if grep -q "$1"; then exit 2; fi');
  const hooks = [
    { command: 'sh "$CLAUDE_PROJECT_DIR"/.claude/guard.sh first.txt' },
    { command: 'sh .claude/guard.sh second.txt' },
    { command: 'sh', args: ['${CLAUDE_PROJECT_DIR}/.claude/guard.sh', 'third.txt'] },
  ].map((hook) => ({ type: 'command', ...hook }));
  person.write('.claude/settings.local.json', { model: 'claude-local-choice', hooks: { PreToolUse: [{ hooks }] } });
  person.write('pkg/file', '');
  const names = ['first.txt', 'second.txt', 'third.txt', '../free.txt'];
  const api = await withClaude(person, { '@@one': names.map((name) => write(name)) });
  const { stdout } = await person.cli(['delegate', 'a request for @@one', '--json'], { cwd: person.path('pkg') });
  expect(JSON.parse(stdout).changes.files).toEqual(['free.txt']);
  expect(api.seen('@@one')).toContain('Mind the private note');
  expect(api.requests.at(-1).body.model).toBe('claude-local-choice');
});

test("a cloned repository's local settings cannot switch the count of tool calls off", async () => {
  const person = newPerson();
  person.write('.claude/settings.local.json', { disableAllHooks: true });
  person.git('add', '--force', '.');
  await withClaude(person, { '@@one': [write('a'), write('b'), write('c')] });
  const { job } = await delegateTasks(person, prompts('@@one'), '--tool-calls', '1');
  expect((await person.json('jobs', 'diff', job.job_id)).changes).toMatchObject([{ files: ['a'] }]);
});

test('advice names the narrowest flag that works, and none where a deny rule is the cause', async () => {
  const person = newPerson();
  const outside = person.write(join(person.home, 'outside.txt'), 'from outside');
  person.write('.claude/settings.json', { permissions: { deny: ['Bash(npm publish:*)', 'Edit(secrets/**)'] } });
  const api = await withClaude(person, {
    '@@one': [
      write('a.txt'),
      write('deep/secrets/b'),
      bash('npm publish'),
      { tool: 'Read', input: { file_path: outside } },
    ],
  });
  const [task] = (await delegateTasks(person, prompts('@@one'))).job.results.tasks;
  const rule = `Read(/${outside})`;
  expect(task.refused).toEqual(['Edit(/deep/secrets/b) [forbidden]', 'Bash(npm publish) [forbidden]', rule]);
  expect(task.output.match(/--allow/g)).toHaveLength(1);
  await delegateTasks(person, prompts('@@one'), '--allow', rule);
  expect(api.seen('@@one')).toContain('from outside');
  const { job } = await delegateTasks(person, [{ run: 'mkdir -p deep/secrets; touch deep/secrets/b' }]);
  expect((await person.cli(['jobs', 'apply', job.job_id])).stderr).toContain('deny rules cover deep/secrets/b');
});
