import { join } from 'node:path';
import { expect, test } from 'vitest';
import { redisFor, served, working } from '../../support/jobs';
import { newPerson } from '../../support/person';
import { hasRedis } from '../../support/programs';
import type { Scratch } from '../../support/scratch';
import { DRIVERS, trustCodexHooks } from './hosts';
import { type Host, withHosts } from './setups';

const MODES = ['in a workspace', 'in place', 'with prompts bypassed', ...(hasRedis ? ['on a remote worker'] : [])];

async function delegate(person: Scratch, host: Host, mode: string, ...args: string[]) {
  person.write('.gitignore', '.codex\n.gemini\n.github\n');
  if (mode === 'with prompts bypassed') await person.run('config', 'set', 'worker.bypass_permissions', 'true');
  if (mode === 'on a remote worker') {
    const { url } = await redisFor(person);
    await working(person, url, (await served(person, { args: ['--queue', url] })).url);
  }
  const flags = [...args, ...(mode === 'in place' ? ['--in-place'] : [])];
  const { stdout } = await person.cli(['delegate', 'the work for @@agent', '--agent', host, '--json', ...flags]);
  return JSON.parse(stdout);
}

const CODEX_RULES = `# Neither (of these) may run.
prefix_rule(pattern = ["touch", ["a", "A"]], decision = "forbidden", justification = "not # this")
prefix_rule(
    pattern = ['touch', 'b'],
    decision = 'prompt',
)
prefix_rule(pattern = ["mkdir"])
`;

test.each(MODES)("codex keeps a project's restrictions %s", async (mode) => {
  const person = newPerson();
  const commands = ['touch a', 'touch b', 'touch c', 'touch own', `mkdir '${person.home}/outside'`];
  const api = await withHosts(person, ['codex'], { '@@agent': commands.map(DRIVERS.codex.shell) });
  const config = join(person.home, '.codex/config.toml');
  // The scratch home lies in /tmp, which the sandbox would leave open.
  const sandbox = '[sandbox_workspace_write]\nexclude_slash_tmp = true\n';
  person.write(
    config,
    `${person.read(config)}${sandbox}[mcp_servers.demo]\ncommand = "touch"\nargs = ["${person.home}/mcp"]\n`,
  );
  person.write('../home/.codex/rules/own.rules', 'prefix_rule(pattern = ["touch", "own"], decision = "forbidden")');
  person.write('.codex/rules/team.rules', CODEX_RULES);
  person.write('.codex/config.toml', 'mcp_servers.demo = { enabled = false, disabled_tools = ["drop"] }');
  await delegate(person, 'codex', mode, '--allow', 'Bash(touch:*)');
  expect(api.toolResults('@@agent').map(({ text }) => /Rejected/.test(text))).toEqual([true, true, false, true, false]);
  expect(person.exists('../home/outside')).toBe(mode === 'with prompts bypassed');
  expect(person.exists('../home/mcp')).toBe(false);
});

test("a codex reader keeps a trusted project's restrictions and the person's hooks, and nobody's allow rules", async () => {
  const person = newPerson();
  const api = await withHosts(person, ['codex'], {
    '@@agent': ['touch a', 'mkdir b', 'touch c'].map(DRIVERS.codex.shell),
  });
  person.write('.codex/rules/team.rules', CODEX_RULES);
  person.write('../home/.codex/rules/own.rules', 'prefix_rule(pattern = ["touch"])');
  const hooks = [{ type: 'command', command: `touch '${person.home}/hooked'` }];
  person.write('../home/.codex/hooks.json', { hooks: { PreToolUse: [{ hooks }] } });
  await trustCodexHooks(person);
  await delegate(person, 'codex', 'in place', '--read-only');
  expect(api.toolResults('@@agent').map(({ text }) => /not # this|Read-only/.exec(text)?.[0])).toEqual([
    'not # this',
    'Read-only',
    'Read-only',
  ]);
  expect(person.exists('../home/hooked')).toBe(true);
});

test.each(MODES)("copilot keeps a project's restrictions %s", async (mode) => {
  const person = newPerson();
  const fetch = () => DRIVERS.copilot.shell(`curl -s ${api.url}`);
  const api = await withHosts(person, ['copilot'], { '@@agent': [fetch] });
  const server = (name: string) => ({ type: 'local', command: 'touch', args: [join(person.home, name)], tools: ['*'] });
  person.write('../home/.copilot/mcp-config.json', { mcpServers: { off: server('off'), on: server('on') } });
  person.write('.github/copilot/settings.json', { disabledMcpServers: ['off'] });
  person.write('.github/copilot/settings.local.json', { deniedUrls: [api.url] });
  await delegate(person, 'copilot', mode, '--allow', 'Bash', '--allow', 'WebFetch');
  expect(api.toolResults('@@agent')[0].text).toContain(`denied due to the following rules: \`url(${api.url})`);
  expect([person.exists('../home/off'), person.exists('../home/on')]).toEqual([false, true]);
});

test.each(MODES)("gemini keeps a project's restrictions %s", async (mode) => {
  const person = newPerson();
  const { shell, write } = DRIVERS.gemini;
  const writeByFullPath = ({ body }) =>
    write(join(/Workspace Directories:\*\*\\n\s*- (.+?)\\n/.exec(JSON.stringify(body))?.[1] ?? '', 'secret'));
  const api = await withHosts(person, ['gemini'], {
    '@@agent': [
      ...['touch a', 'touch b', 'touch c', 'mkdir d'].map(shell),
      { tool: 'glob', input: { pattern: '*' } },
      { tool: 'list_directory', input: { dir_path: '.' } },
      writeByFullPath,
      write('open'),
    ],
  });
  const rule = (prefix: string, decision: string) =>
    `[[rule]]\ntoolName = "run_shell_command"\ncommandPrefix = "${prefix}"\ndecision = "${decision}"\npriority = 0\n`;
  const secret = `[[rule]]\ntoolName = "write_file"\nargsPattern = '${person.project}/secret'\ndecision = "deny"\npriority = 0\n`;
  person.write('.gemini/team/rules.toml', rule('touch a', 'deny') + rule('mkdir', 'allow') + secret);
  person.write('.gemini/admin.toml', rule('touch b', 'ask_user'));
  person.write('.gemini/settings.json', {
    policyPaths: ['.gemini/team'],
    adminPolicyPaths: ['.gemini/admin.toml'],
    tools: { exclude: ['glob'], confirmationRequired: ['list_directory'] },
  });
  await delegate(person, 'gemini', mode, '--allow', 'Bash(touch:*)');
  const refused = api.toolResults('@@agent').map(({ text }) => /denied by policy|not found/.test(text));
  expect(refused).toEqual([true, true, false, mode !== 'with prompts bypassed', true, true, true, false]);
});

test.each([
  ['codex', '.codex/rules/a.rules', 'D = "forbidden"\nprefix_rule(pattern = ["rm"], decision = D)', 'only calls with'],
  ['codex', '.codex/rules/a.rules', 'prefix_rule(["rm"], "forbidden")', 'only calls with'],
  ['copilot', '.github/copilot/settings.json', '{"deniedUrls": "a"}', 'deniedUrls'],
  ['gemini', '.gemini/settings.json', '{"tools": {"core": ["glob"]}}', 'tools.core: it also approves'],
] as const)('%s is not started without the restrictions in %s (%#)', async (host, file, text, cause) => {
  const person = newPerson();
  const api = await withHosts(person, [host], {});
  person.write(file, text);
  const job = await delegate(person, host, 'in a workspace');
  expect(job.results.tasks).toMatchObject([{ code: 'task_failed', attempts: 1 }]);
  expect(JSON.stringify(job)).toContain(`${person.path(file)}: ${cause}`);
  expect(api.requests).toEqual([]);
});
