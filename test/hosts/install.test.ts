import { readdirSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { newPerson } from '../support/person';

const FILES = [
  ['codex', '.codex/hooks.json', '.codex/hooks.json'],
  ['copilot', '.github/hooks/orchestrator.json', '.copilot/hooks/orchestrator.json'],
  ['opencode', '.opencode/plugins/orchestrator.js', '.config/opencode/plugins/orchestrator.js'],
  ['gemini', '.gemini/settings.json', '.gemini/settings.json'],
];

test.each(FILES)(
  '%s: install writes %s out of git, twice is once, and uninstall leaves nothing',
  async (host, file, own) => {
    const person = newPerson();
    await person.run('install', '--host', host);
    const text = person.read(file);
    await person.run('install', '--host', host);
    await person.run('install', '--host', host, '--user');
    expect([person.read(file), person.read(`../home/${own}`), person.git('status', '--porcelain')]).toEqual([
      text,
      text,
      '',
    ]);
    expect((await person.json('status')).hooks).toMatchObject([
      { host, scope: 'project' },
      { host, scope: 'user' },
    ]);
    await person.run('uninstall');
    expect(readdirSync(person.project)).toEqual(['.git']);
  },
);

test.each(FILES.slice(1, 3))("%s: a %s that is someone else's is left alone", async (host, file) => {
  const person = newPerson();
  const theirs = '{"version": 1, "hooks": {"preToolUse": [{"bash": "./theirs.sh"}]}}';
  person.write(file, theirs);
  expect(await person.cli(['install', '--host', host])).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('other than our hook'),
  });
  await person.run('uninstall');
  expect(person.read(file)).toBe(theirs);
});

test.each([true, false])(
  "the team's file keeps showing in git, and comes back byte for byte (tracked: %s)",
  async (isTracked) => {
    const person = newPerson();
    const theirs = '{\r\n\t// ours\r\n\t"model": {"name": "x"}\r\n}';
    person.write('.gemini/settings.json', theirs);
    if (isTracked)
      for (const args of [
        ['add', '.'],
        ['commit', '-m', 'first'],
      ])
        person.git(...args);
    expect(await person.run('install', '--host', 'gemini')).toContain('shows in git status');
    expect(person.git('status', '--porcelain')).toContain('.gemini/');
    await person.run('uninstall');
    expect(person.read('.gemini/settings.json')).toBe(theirs);
  },
);

test('the step of trusting is printed, and not taken', async () => {
  const person = newPerson();
  expect(await person.run('install', '--host', 'codex')).toContain('/hooks');
  expect(person.exists('../home/.codex')).toBe(false);
});

test.each(['exit 3', 'echo "not JSON"', 'echo null', 'no-such-program'])(
  'the OpenCode plugin lets a call run when its command does: %s',
  async (command) => {
    const person = newPerson();
    await person.run('install', '--host', 'opencode');
    const text = person
      .read('.opencode/plugins/orchestrator.js')
      .replace(/^const COMMAND = .*/m, `const COMMAND = ${JSON.stringify(command)};`);
    const { OrchestratorHook } = await import(pathToFileURL(person.write('plugin.mjs', text)).href);
    for (const data of [{}, undefined]) {
      const hooks = await OrchestratorHook({
        client: { session: { get: async () => ({ data }) } },
        directory: person.project,
      });
      const args = { content: 'x'.repeat(1_000_000) };
      await expect(hooks['tool.execute.before']({ tool: 'write', sessionID: 's' }, { args })).resolves.toBeUndefined();
    }
  },
);

test("doctor passes each host's hook, and misses Codex's trust until it is given", async () => {
  const person = newPerson();
  for (const [host] of FILES) await person.run('install', '--host', host);
  const untrusted = await person.cli(['doctor']);
  expect(untrusted).toMatchObject({ exitCode: 0, stdout: expect.stringContaining('no trust in the hook') });
  person.write(
    '../home/.codex/config.toml',
    `hooks.state."${person.path(FILES[0][1])}:pre_tool_use:0:0".trusted_hash = "x"`,
  );
  expect((await person.cli(['doctor'])).stdout).not.toContain('no trust in the hook');
  expect((await person.cli(['doctor'], { env: { OPENCODE_PURE: '1' } })).stdout).toContain('switches plugins off');
});
