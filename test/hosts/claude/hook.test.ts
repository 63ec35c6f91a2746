import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { claudeEnv, runClaude } from '../../support/claude';
import { type Scripts, startModelApi } from '../../support/model-api';
import { newPerson } from '../../support/person';
import type { Scratch } from '../../support/scratch';

async function installAndRun(person: Scratch, scripts: Scripts, args: string[] = [], prompt = '@@main') {
  const api = await startModelApi(scripts);
  onTestFinished(api.close);
  await person.run('install');
  const env = { ...person.env, ...claudeEnv({ home: person.home, api }), TMPDIR: person.folder };
  return { api, run: await runClaude({ cwd: person.project, env, prompt, args }) };
}

const write = (file_path: string, content: string) => ({ tool: 'Write', input: { file_path, content } });

test("the main agent's edits are denied with the way to delegate, and its subagent's land", async () => {
  const person = newPerson();
  person.write('a.txt', 'original');
  const agent = { description: 'write', prompt: '@@sub', subagent_type: 'general-purpose', run_in_background: false };
  const { api } = await installAndRun(
    person,
    {
      '@@main': [
        { tool: 'Read', input: { file_path: person.path('a.txt') } },
        write(person.path('a.txt'), 'main'),
        { tool: 'Bash', input: { command: 'sed -i s/original/main/ a.txt' } },
        { tool: 'Agent', input: agent },
      ],
      '@@sub': [write(person.path('b.txt'), 'from the subagent')],
    },
    ['--permission-mode', 'acceptEdits', '--allowedTools', 'Bash'],
  );
  const denial = { isError: true, text: expect.stringMatching(/Project policy.*Delegate: Agent\(/) };
  expect(api.toolResults('@@main')).toMatchObject([{ isError: false }, denial, denial, { isError: false }]);
  expect([person.read('a.txt'), person.read('b.txt')]).toEqual(['original', 'from the subagent']);
  expect(api.seen('@@main')).toContain('makes you the orchestrator');
  expect(api.seen('@@sub')).not.toContain('makes you the orchestrator');
});

test('a plan file is written in plan mode', async () => {
  const person = newPerson();
  let plan = '';
  const writePlan = ({ body }) => {
    plan = join(person.home, /\.claude\/plans\/[\w-]+\.md/.exec(JSON.stringify(body))?.[0] ?? 'unnamed');
    return write(plan, 'the plan');
  };
  await installAndRun(person, { '@@main': [writePlan] }, ['--permission-mode', 'plan']);
  expect(person.read(plan)).toBe('the plan');
});

test("a call that the hook lets through still needs the person's permission", async () => {
  const person = newPerson();
  person.write('.orchestrator/config.json', { level: 'moderate', rules: { allow: ['Write(docs/**)'] } });
  const { api, run } = await installAndRun(person, {
    '@@main': [write(person.path('docs/a.md'), 'x'), write(person.path('warned.ts'), 'x')],
  });
  expect(run.result?.permission_denials).toHaveLength(2);
  expect(api.toolResults('@@main')[0]?.text).not.toContain('Project policy');
  expect([person.exists('docs/a.md'), person.exists('warned.ts')]).toEqual([false, false]);
});

test('a host rule for our command does not let the agent switch the hook off', async () => {
  const person = newPerson();
  const scripts = { '@@main': [{ tool: 'Bash', input: { command: 'orchestrator disable' } }] };
  const { api } = await installAndRun(person, scripts, ['--allowedTools', 'Bash(orchestrator:*)']);
  expect(api.toolResults('@@main')).toMatchObject([
    { isError: true, text: expect.stringContaining("person's choice") },
  ]);
});
