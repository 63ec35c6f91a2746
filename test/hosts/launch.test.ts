import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import { parse as parseToml } from 'smol-toml';
import { expect, test, vi } from 'vitest';
import { OrchestratorWorker } from '../../hooks/opencode-worker.js';
import { hookCommand } from '../../src/hosts/install/command';
import { WORKER_ADAPTERS } from '../../src/hosts/workers';
import { newPerson } from '../support/person';

const BYPASS = /allow-all|yolo|--auto\b|danger|--trust/;
const allowedTools = ['Bash(npm test)', 'Bash(make lint:*)', 'Bash(git * --dry-run)', 'mcp__demo__look_up', 'WebFetch'];

function launch(host: string, work: object = {}, person = newPerson({ git: false })) {
  const scratch = join(person.folder, 'attempt');
  const top = join(scratch, 'tree');
  const env = { ...person.env, COPILOT_ALLOW_ALL: 'true', GEMINI_CLI_TRUST_WORKSPACE: 'true' };
  const launched = WORKER_ADAPTERS[host].launch(
    { host, prompt: 'the task', briefing: 'the briefing', model: 'theirs', allowedTools, secondsLeft: 60, ...work },
    { cwd: top, top, scratch, protectedFolder: person.project, env, hookCommand: hookCommand(host) },
  );
  return { ...launched, line: launched.args.join(' '), file: (name: string) => person.read(join(scratch, name)) };
}

test.each(['codex', 'copilot', 'opencode', 'gemini'])(
  '%s gets a bypass flag only from the person, and never to read',
  (host) => {
    expect(launch(host)).toMatchObject({
      input: 'the briefing\n\nthe task',
      line: expect.stringContaining('--model=theirs'),
    });
    expect(launch(host).line).not.toMatch(BYPASS);
    expect(launch(host, { bypassesPrompts: true }).line).toMatch(BYPASS);
    expect(launch(host, { bypassesPrompts: true, isReadOnly: true }).line).not.toMatch(BYPASS);
  },
);

test("Codex: only whole prefixes leave the sandbox, and a reader has none of the person's MCP servers", () => {
  const person = newPerson({ git: false });
  person.write(
    '../home/.codex/config.toml',
    'model_provider = "p"\nmodel_providers.p.name = "p"\nmcp_servers.demo.command = "x"\n',
  );
  const configOf = ({ args }) => parseToml(args.filter((_, index) => args[index - 1] === '--config').join('\n'));
  const launched = launch('codex', {}, person);
  expect(launched.file('.codex/rules/orchestrator.rules').match(/pattern = \["(?!orch).*\]/g)).toEqual([
    'pattern = ["make","lint"]',
  ]);
  expect(configOf(launched)).toMatchObject({
    model_providers: { p: { request_max_retries: 1 } },
    mcp_servers: { demo: { tools: { look_up: { approval_mode: 'approve' } } } },
  });
  expect(configOf(launch('codex', { isReadOnly: true }, person)).mcp_servers).toEqual({ demo: { enabled: false } });
});

test("Copilot: rules become flags, and the submitter's session passes on no trust", () => {
  const { args, env } = launch('copilot');
  const allowed = args.filter((arg) => arg.startsWith('--allow-tool=') && !arg.includes('orchestrator'));
  expect(allowed.map((arg) => arg.split('=')[1])).toEqual(['write', 'shell(make lint:*)', 'demo(look_up)', 'url']);
  expect(env.COPILOT_ALLOW_ALL).toBeUndefined();
});

test("Gemini: rules become policies below the person's, whose settings and sign-in go along", () => {
  const person = newPerson({ git: false });
  person.write('../home/.gemini/settings.json', { tools: { exclude: ['glob'] } });
  const signIn = person.write('../home/.gemini/oauth_creds.json', {});
  const { args, env, file } = launch('gemini', {}, person);
  expect(args).toContain(`--policy=${person.home}/.gemini/policies`);
  expect(parseToml(file('orchestrator-policy.toml')).rule.slice(-4)).toMatchObject([
    { commandRegex: 'npm test"', priority: 0 },
    { commandPrefix: 'make lint' },
    { mcpName: 'demo', toolName: 'look_up' },
    { toolName: 'web_fetch' },
  ]);
  expect(JSON.parse(file('home/.gemini/settings.json'))).toMatchObject({
    tools: { exclude: ['glob'] },
    general: { maxAttempts: 2 },
  });
  expect(realpathSync(join(env.GEMINI_CLI_HOME, '.gemini/oauth_creds.json'))).toBe(signIn);
  expect(env.GEMINI_CLI_TRUST_WORKSPACE).toBeUndefined();
});

test('OpenCode: a grant answers a general "ask", and never a denial or a narrower rule', async () => {
  vi.stubEnv('ORCHESTRATOR_OPENCODE_GRANTS', launch('opencode').env.ORCHESTRATOR_OPENCODE_GRANTS);
  const config = { permission: { '*': 'ask', edit: 'deny', bash: { 'make lint --fix': 'deny' } } };
  await (await OrchestratorWorker()).config(config);
  vi.unstubAllEnvs();
  expect(config.permission).toMatchObject({ edit: 'deny', demo_look_up: { '*': 'allow' } });
  expect(Object.entries(config.permission.bash).filter(([pattern]) => !pattern.startsWith('orchestrator'))).toEqual([
    ['*', 'ask'],
    ['npm test', 'allow'],
    ['make lint *', 'allow'],
    ['make lint --fix', 'deny'],
  ]);
});
