import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { HOOK_ADAPTERS } from '../../src/hosts/hook-adapters';
import { enabledPerson, newPerson } from '../support/person';
import { captured, classesOf, hookReply } from './captured';

const denial = (call: string) => expect.stringMatching(new RegExp(`^Project policy.*violation 1/3. Delegate: ${call}`));
const ADVICE = expect.stringContaining('It runs, but');
const patchOf = (...headers: string[]) =>
  ['*** Begin Patch', ...headers.map((line) => `*** ${line}`), '*** End Patch'].join('\n');

const HOSTS = {
  codex: {
    prefix: 'codex/PreToolUse-',
    call: (tool_name: string, tool_input: unknown) => ({ tool_name, tool_input }),
    classes: {
      read: 'main-Bash main-view_image',
      blocked: 'main-apply_patch main-mcp__demo__look_up main-list_mcp_resources',
      allowed: 'main-spawn_agent main-update_plan main-multi_agent_v1wait_agent sub-Bash main-apply_patch-nested',
    },
    edit: 'main-apply_patch',
    mcp: 'main-mcp__demo__look_up',
    delegation: 'main-spawn_agent',
    patch: (command: string) => ['apply_patch', { command }],
    shell: 'Bash',
    ownFile: '.codex/memories/MEMORY.md',
    denied: {
      hookSpecificOutput: {
        hookEventName: 'PreToolUse',
        permissionDecision: 'deny',
        permissionDecisionReason: denial('spawn_agent'),
      },
    },
    advised: { hookSpecificOutput: { hookEventName: 'PreToolUse', additionalContext: ADVICE } },
  },
  copilot: {
    prefix: 'copilot/camel-preToolUse-',
    call: (toolName: string, toolArgs: unknown) => ({ toolName, toolArgs }),
    classes: {
      read: 'main-view',
      search: 'main-grep',
      list: 'main-glob',
      blocked: 'main-apply_patch main-create main-edit main-demo-look_up',
      allowed: 'main-task main-sql sub-view',
    },
    edit: 'main-create',
    mcp: 'main-demo-look_up',
    delegation: 'main-task',
    patch: (text: string) => ['apply_patch', text],
    shell: 'bash',
    ownFile: '.copilot/session-state/id/plan.md',
    denied: { permissionDecision: 'deny', permissionDecisionReason: denial('task\\(agent_type') },
    advised: { additionalContext: ADVICE },
  },
  opencode: {
    prefix: 'opencode/tool.execute.before-',
    call: (tool: string, args: unknown) => ({ input: { tool }, output: { args } }),
    classes: {
      read: 'main-read',
      search: 'main-grep',
      list: 'main-glob',
      blocked: 'main-apply_patch main-write main-edit main-bash main-demo_look_up',
      allowed: 'main-task main-todowrite sub-bash',
    },
    edit: 'main-write',
    mcp: 'main-demo_look_up',
    delegation: 'main-task',
    patch: (patchText: string) => ['apply_patch', { patchText }],
    shell: 'bash',
    ownFile: '.local/share/opencode/plans/a.md',
    denied: { denial: denial('task\\(subagent_type') },
    advised: { context: ADVICE },
  },
  gemini: {
    prefix: 'gemini/BeforeTool-',
    call: (tool_name: string, tool_input: unknown) => ({ tool_name, tool_input }),
    classes: {
      read: 'main-read_file',
      search: 'main-grep_search',
      list: 'main-glob main-list_directory',
      blocked: 'main-write_file main-replace main-mcp_demo_look_up',
      allowed: 'main-invoke_agent main-write_todos main-update_topic',
    },
    edit: 'main-write_file',
    mcp: 'main-mcp_demo_look_up',
    delegation: 'main-invoke_agent',
    // It has no patch tool.
    patch: (text: string) => ['write_file', { file_path: [...text.matchAll(/: (.*)/g)].at(-1)?.[1] }],
    shell: 'run_shell_command',
    ownFile: '.gemini/tmp/project/session/plans/a.md',
    denied: { decision: 'deny', reason: denial('invoke_agent') },
    advised: undefined,
  },
};

describe.each(Object.entries(HOSTS))('%s', (host, { prefix, call, classes, ...facts }) => {
  test('each captured call has its class', async () => {
    const person = newPerson();
    const rows = Object.entries(classes).flatMap(([kind, names]) => names.split(' ').map((name) => [name, kind]));
    const found = await classesOf(
      person,
      host,
      rows.map(([name]) => captured(person, prefix + name)),
    );
    expect(rows.map(([name], index) => [name, found[index]])).toEqual(rows);
  });

  test('rules, plans and the paths in a patch count as on every host', async () => {
    const person = await enabledPerson({ rules: { allow: ['Bash(make lint:*)', 'Edit(docs/**)', 'mcp__demo__*'] } });
    const patch = (...headers: string[]) => call(...facts.patch(patchOf(...headers)));
    const allowed = [
      captured(person, prefix + facts.mcp),
      call(facts.shell, { command: 'make lint' }),
      patch('Add File: docs/a.md', 'Delete File: docs/b.md'),
      patch(`Add File: ${join(person.home, facts.ownFile)}`),
      call('unheard', {}),
    ];
    const blocked = [
      call(facts.shell, { command: 'make' }),
      patch('Update File: docs/a.md', 'Move to: src/a.ts'),
      patch(`Add File: ${join(person.home, facts.ownFile, '../../../../../a.md')}`),
      patch(),
    ];
    expect(await classesOf(person, host, [...allowed, ...blocked])).toEqual([
      ...allowed.map(() => 'allowed'),
      ...blocked.map(() => 'blocked'),
    ]);
  });

  test("it answers in the host's own form, and hands the person their commands", async () => {
    const person = await enabledPerson();
    await person.run('config', 'set', 'delegation.route', 'jobs');
    const edit = captured(person, prefix + facts.edit);
    expect(await hookReply(person, host, edit)).toEqual(facts.denied);
    const own = await hookReply(person, host, call(facts.shell, { command: 'orchestrator disable' }));
    expect(JSON.stringify(own)).toMatch(/"den(y|ial)".*type it in their own terminal: orchestrator disable/);
    expect(JSON.stringify(await hookReply(person, host, call(facts.shell, {})))).toMatch(
      /^{"\w+":"orchestrator: no decision[^"]*"}$/,
    );
    await person.run('set-level', 'guidance');
    expect(await hookReply(person, host, call(...facts.patch(patchOf('Add File: c'))))).toEqual(facts.advised);
  });

  test('a delegation can be handed to a job', () => {
    const event = HOOK_ADAPTERS[host].parse(captured(newPerson({ git: false }), prefix + facts.delegation), {});
    expect(event.call.action.handover).toEqual({ request: expect.stringContaining('SUBTASK'), isReadOnly: false });
  });
});

test.each([
  ['codex', 'codex/SessionStart-main', 'codex/UserPromptSubmit-main'],
  ['copilot', 'copilot/camel-sessionStart-main', 'copilot/camel-userPromptSubmitted-main'],
  ['gemini', 'gemini/SessionStart-main', 'gemini/BeforeAgent-main'],
])('%s is briefed at the start, and not at a prompt', async (host, start, prompt) => {
  const person = await enabledPerson();
  expect(JSON.stringify(await hookReply(person, host, captured(person, start)))).toMatch(
    /"additionalContext":"This project/,
  );
  expect(await hookReply(person, host, captured(person, prompt))).toBeUndefined();
});

test('Codex: a patch typed into the shell is an edit, and a fork stays native', async () => {
  const person = await enabledPerson({ rules: { allow: ['Edit(docs/**)'] } });
  const typed = `apply_patch <<'EOF'\n${patchOf('Add File: docs/a.md')}\nEOF\n`;
  const lines = [typed, `${typed}rm -r src\nEOF`].map((command) => HOSTS.codex.call('Bash', { command }));
  expect(await classesOf(person, 'codex', lines)).toEqual(['allowed', 'blocked']);
  const spawn = (input: object) =>
    HOOK_ADAPTERS.codex.parse(HOSTS.codex.call('collaborationspawn_agent', { message: 'm', ...input }), {}).call.action;
  const inputs = [
    { task_name: 'a', fork_turns: 'none' },
    { task_name: 'a' },
    { fork_context: true },
    { agent_type: 'theirs' },
  ];
  expect(inputs.map((input) => spawn(input).handover !== undefined)).toEqual([true, false, false, false]);
});

test("Copilot: a call counts once through Claude Code's file, its own, or both", async () => {
  const person = await enabledPerson();
  const send = (host: string, name: string) => hookReply(person, host, captured(person, `copilot/${name}`));
  expect(await send('claude', 'pascal-PreToolUse-main-Write')).toEqual(HOSTS.copilot.denied);
  expect(await send('copilot', 'camel-preToolUse-main-create')).toEqual(HOSTS.copilot.denied);
  expect(await send('copilot', 'camel-preToolUse-main-grep')).toBeUndefined();
  expect(await send('claude', 'pascal-PreToolUse-main-Grep')).toBeUndefined();
  expect(await send('claude', 'pascal-PreToolUse-sub-Read')).toBeUndefined();
  expect((await person.json('status')).sessions).toMatchObject([{ host: 'copilot', violations: 1 }]);
  expect(await send('claude', 'pascal-PreToolUse-main-Edit-patchstring')).toEqual(
    await send('copilot', 'camel-preToolUse-main-apply_patch'),
  );
});

test("OpenCode: no job gets round the person's rules for subagents, and in plan mode it only reads", () => {
  const task = captured(newPerson({ git: false }), 'opencode/tool.execute.before-main-task');
  const handover = (fields: object) => HOOK_ADAPTERS.opencode.parse({ ...task, ...fields }, {}).call.action.handover;
  expect(handover({ permissions: ['ask'] })).toBeUndefined();
  expect(handover({ permissions: [null, { task: { '*': 'allow', 'gen*': 'deny' } }] })).toBeUndefined();
  expect(handover({ permissions: [{ '*': 'ask', task: 'allow' }] })).toMatchObject({ isReadOnly: false });
  expect(handover({ lookup: { agent: 'plan' } })).toMatchObject({ isReadOnly: true });
});

describe('Gemini', () => {
  const AFTER = { hook_event_name: 'AfterTool' };

  test('without the route to jobs it only advises, after the call, and says so', async () => {
    const person = newPerson();
    expect(await person.run('install', '--host', 'gemini')).toContain('only advises');
    expect(await person.run('status')).toContain('only advises');
    const write = (fields = {}) =>
      hookReply(person, 'gemini', captured(person, 'gemini/BeforeTool-main-write_file', fields));
    expect(await write()).toBeUndefined();
    expect(await write(AFTER)).toEqual({
      hookSpecificOutput: { hookEventName: 'AfterTool', additionalContext: ADVICE },
    });
    expect(await write(AFTER)).toBeUndefined();
    await person.run('config', 'set', 'delegation.route', 'jobs');
    expect(await person.run('status')).not.toContain('only advises');
  });

  test('with it, nothing is denied while a subagent that stayed native may be at work', async () => {
    const person = await enabledPerson();
    await person.run('config', 'set', 'delegation.route', 'jobs');
    person.write('../home/.gemini/policies/mine.toml', '[[rule]]\ntoolName = "generalist"\ndecision = "ask_user"\n');
    const send = (name: string, fields = {}) =>
      hookReply(person, 'gemini', captured(person, `gemini/BeforeTool-main-${name}`, fields));
    for (const timestamp of [1, 2]) expect(await send('invoke_agent', { timestamp })).toBeUndefined();
    await send('invoke_agent', AFTER);
    expect(await send('write_file')).toBeUndefined();
    await send('invoke_agent', AFTER);
    expect(await send('write_file')).toEqual(HOSTS.gemini.denied);
  });
});
