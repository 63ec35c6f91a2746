import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { enabledPerson, newPerson } from '../support/person';
import { PACKAGE, type Scratch } from '../support/scratch';

/** Checks rows of tool, input and class through `explain --jsonl`. */
async function expectClasses(person: Scratch, rows: [string, object | string, string][]) {
  const input = rows
    .map(([tool, given]) =>
      JSON.stringify(person.payload(tool, typeof given === 'string' ? { command: given } : given)),
    )
    .join('\r\n');
  const { stdout } = await person.cli(['explain', '--jsonl'], { input });
  const classes = stdout.split('\n').map((line) => JSON.parse(line).class);
  expect(rows.map(([tool, given], index) => [tool, given, classes[index]])).toEqual(rows);
}

test("Claude Code's tools", async () => {
  const each = (tools: string, callClass: string) => tools.split(' ').map((tool) => [tool, {}, callClass]);
  await expectClasses(newPerson(), [
    ...each(
      'Agent Workflow SendMessage AskUserQuestion TodoWrite TaskCreate ExitPlanMode Monitor NeverHeardOf',
      'allowed',
    ),
    ...each('Read Grep Glob LSP WebFetch WebSearch', 'single-lookup'),
    ...each('Edit Write MultiEdit NotebookEdit Delete Skill mcp__linear__list ReadMcpResourceTool', 'blocked'),
    ['Monitor', 'npm test', 'blocked'],
    ['NewShell', 'rm x', 'blocked'],
    ['PowerShell', 'git status', 'allowed'],
    ['PowerShell', 'Get-Content a.txt', 'single-lookup'],
    ['PowerShell', 'Remove-Item a.txt', 'blocked'],
  ]);
});

test('every tool that the pinned Claude Code declares has a class', async () => {
  const types = readFileSync(join(PACKAGE, 'node_modules/@anthropic-ai/claude-code/sdk-tools.d.ts'), 'utf8');
  const tools = [...types.matchAll(/^export interface (?:File)?(\w+)Input\b/gm)].map(([, name]) =>
    name === 'Mcp' ? 'mcp__server__tool' : name,
  );
  const person = newPerson();
  const input = [...tools, 'NeverHeardOf']
    .map((tool) => JSON.stringify(person.payload(tool, tool === 'Bash' ? { command: 'ls' } : {})))
    .join('\n');
  const { stdout, exitCode } = await person.cli(['explain', '--jsonl'], { input });
  const unknown = stdout.split('\n').filter((line) => line.includes('unknown tool'));
  expect([exitCode, tools.includes('Artifact')]).toEqual([0, true]);
  expect(unknown).toEqual([expect.stringContaining('NeverHeardOf')]);
});

test('a tool for hosted documents is classed by its operation', async () => {
  await expectClasses(newPerson(), [
    ['Projects', { method: 'project_search', query: 'a' }, 'single-lookup'],
    ['Projects', { method: 'project_read', path: 'a.md' }, 'single-lookup'],
    ['Projects', { method: 'project_write', path: 'a.md' }, 'blocked'],
    ['Projects', { method: 'project_delete', path: 'a.md' }, 'blocked'],
    ['Artifact', { action: 'list' }, 'single-lookup'],
    ['Artifact', { action: 'delete_asset' }, 'blocked'],
    ['Artifact', { file_path: 'a.html' }, 'blocked'],
    ['ReadMcpResourceDirTool', { server: 'a', uri: 'a://b' }, 'blocked'],
  ]);
});

test('plan, memory and result files, wherever the settings put them', async () => {
  const person = newPerson();
  const projects = join(person.home, '.claude/projects/-p');
  const output = '/tmp/claude-501/-p/session/tasks/a1.output';
  person.write('.claude/settings.json', { plansDirectory: 'plans', autoMemoryDirectory: '~/notes' });
  mkdirSync(join(person.home, '.claude/plans'), { recursive: true });
  symlinkSync(person.write('README.md', ''), join(person.home, '.claude/plans/link.md'));
  await expectClasses(person, [
    ['Write', { file_path: join(projects, 'memory/note.md') }, 'allowed'],
    ['Edit', { file_path: person.path('plans/p.md') }, 'allowed'],
    ['Read', { file_path: join(person.home, 'notes/n.md') }, 'allowed'],
    ['Bash', 'mkdir -p ~/.claude/plans && cat > ~/.claude/plans/p.md <<EOF\nplan\nEOF', 'allowed'],
    ['Read', { file_path: join(projects, 'session/tool-results/b.txt') }, 'allowed'],
    ['Bash', `tail -n 20 ${output}`, 'allowed'],
    ['Bash', `cat ${output} a.ts`, 'single-lookup'],
    ['Write', { file_path: output }, 'blocked'],
    ['Write', { file_path: person.path('plans/code.ts') }, 'blocked'],
    ['Write', { file_path: join(person.home, '.claude/plans/../CLAUDE.md') }, 'blocked'],
    ['Write', { file_path: join(person.home, '.claude/plans/link.md') }, 'blocked'],
  ]);
});

test('rules beat the built-in classes, part by part, the strictest first', async () => {
  const person = newPerson();
  person.write('.orchestrator/config.json', {
    rules: {
      allow: [
        'Bash(make lint:*)',
        'Write(docs/**)',
        'Edit(*.txt)',
        'Skill(commit)',
        'mcp__linear__*',
        'WebFetch(domain:a.test)',
      ],
      lookup: ['mcp__wiki', 'Bash(just --list)'],
      block: ['Bash(git log:*)', 'mcp__linear__delete', 'Read(secrets/**)', 'Write(docs/api/**)'],
    },
  });
  await expectClasses(person, [
    ['Bash', 'timeout 9 make lint V=1', 'allowed'],
    ['Bash', 'make linter', 'blocked'],
    ['Bash', 'make lint && rm x', 'blocked'],
    ['Bash', 'make lint > out.log', 'blocked'],
    ['Bash', 'just --list', 'single-lookup'],
    ['Bash', 'git log -3', 'blocked'],
    ['Bash', 'cat README.md secrets/key', 'blocked'],
    ['Write', { file_path: person.path('docs/guide/a.md') }, 'allowed'],
    ['Edit', { file_path: person.path('deep/down/a.txt') }, 'allowed'],
    ['Write', { file_path: person.path('docs/../src/a.ts') }, 'blocked'],
    ['Write', { file_path: person.path('docs/api/a.md') }, 'blocked'],
    ['Write', { file_path: join(person.home, 'a.txt') }, 'blocked'],
    ['Skill', { skill: 'commit' }, 'allowed'],
    ['Skill', { skill: 'commit-all' }, 'blocked'],
    ['WebFetch', { url: 'https://a.test/page' }, 'allowed'],
    ['mcp__linear__list', {}, 'allowed'],
    ['mcp__linear__delete', {}, 'blocked'],
    ['mcp__wiki__page', {}, 'single-lookup'],
  ]);
});

test('a wildcard rule cannot close the ways out', async () => {
  const person = newPerson();
  person.write('.orchestrator/config.json', { rules: { block: ['*'] } });
  await expectClasses(person, [
    ['Agent', {}, 'allowed'],
    ['Bash', 'orchestrator status', 'allowed'],
    ['Bash', 'git status', 'blocked'],
  ]);
});

test('the rule that a denial names lets the unknown program through', async () => {
  const person = await enabledPerson();
  const { message = '' } = await person.bash('frobnicate --all');
  const [, rule = ''] = /config add rules\.allow '(.*)'/.exec(message) ?? [];
  await person.run('config', 'add', 'rules.allow', rule);
  expect((await person.bash('frobnicate --all')).stdout).toBe('');
});

test('explain shows each part, keeps in step past a bad line, and records nothing', async () => {
  const person = await enabledPerson();
  expect(await person.run('explain', 'git log | head; rm \u001b[2Jx')).toMatch(
    /^blocked: rm.*\n {2}allowed +git log[^\p{Cc}]*\n/u,
  );
  const { stdout, exitCode } = await person.cli(['explain', '--jsonl'], { input: '{\n\n{"tool_name":"Read"}' });
  expect(stdout.split('\n').map((line) => JSON.parse(line).class)).toEqual([null, 'single-lookup']);
  expect(exitCode).toBe(1);
  expect(person.exists(join(person.state, 'history.db'))).toBe(false);
});
