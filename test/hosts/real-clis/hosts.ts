// How a model calls each assistant's tools, and how a person runs it without a terminal.
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { execa } from 'execa';
import type { Turn } from '../../support/model-api';
import type { Scratch } from '../../support/scratch';
import type { Host } from './setups';

type Driver = {
  write(path: string): Turn;
  shell(command: string): Turn;
  /** Starts a subagent and waits for it. */
  subagent(prompt: string): Turn[];
  /** The flags of a session that may edit, and of one that must ask first. */
  editing: string[];
  asking: string[];
  env?: Record<string, string>;
  askingEnv?: Record<string, string>;
};

const json = (text = '') => JSON.parse(text.startsWith('{') ? text : '{}');

export const DRIVERS: Record<Host, Driver> = {
  codex: {
    write: (path) => ({
      tool: 'apply_patch',
      input: `*** Begin Patch\n*** Add File: ${path}\n+written\n*** End Patch\n`,
    }),
    shell: (cmd) => ({ tool: 'exec_command', input: { cmd, yield_time_ms: 30_000 } }),
    subagent: (message) => [
      { tool: 'spawn_agent', namespace: 'multi_agent_v1', input: { message } },
      ({ lastResult }) => {
        const { agent_id } = json(lastResult?.text);
        return agent_id
          ? { tool: 'wait_agent', namespace: 'multi_agent_v1', input: { targets: [agent_id], timeout_ms: 60_000 } }
          : { text: 'done' };
      },
    ],
    editing: ['exec', '--sandbox=workspace-write', '-'],
    asking: ['exec', '--sandbox=read-only', '-'],
  },
  copilot: {
    // It takes only absolute paths, and a workspace's is told to the model alone.
    write:
      (path) =>
      ({ body }) => {
        const cwd = /Current working directory: (.+?)\\n/.exec(JSON.stringify(body))?.[1] ?? '';
        return {
          tool: 'create',
          input: { path: path.startsWith('/') ? path : join(cwd, path), file_text: 'written\n' },
        };
      },
    shell: (command) => ({ tool: 'bash', input: { command, description: 'run', initial_wait: 120 } }),
    subagent: (prompt) => [
      { tool: 'task', input: { description: 'work', prompt, agent_type: 'general-purpose', name: 'w', mode: 'sync' } },
    ],
    editing: ['--trust-folder', '--allow-tool=write'],
    asking: ['--trust-folder'],
  },
  opencode: {
    write: (filePath) => ({ tool: 'write', input: { filePath, content: 'written\n' } }),
    shell: (command) => ({ tool: 'bash', input: { command } }),
    subagent: (prompt) => [{ tool: 'task', input: { description: 'work', prompt, subagent_type: 'general' } }],
    editing: ['run'],
    asking: ['run'],
    askingEnv: { OPENCODE_PERMISSION: '{"edit":"ask"}' },
  },
  gemini: {
    write: (file_path) => ({ tool: 'write_file', input: { file_path, content: 'written\n' } }),
    shell: (command) => ({ tool: 'run_shell_command', input: { command } }),
    subagent: (prompt) => [{ tool: 'invoke_agent', input: { agent_name: 'generalist', prompt } }],
    editing: ['--approval-mode=auto_edit'],
    // Headless, a tool that needs asking isn't offered at all; this rule has it offered, and asked about.
    asking: ['--allowed-tools=run_shell_command(true)'],
    env: { GEMINI_CLI_TRUST_WORKSPACE: 'true' },
  },
};

export const HOSTS = Object.keys(DRIVERS) as Host[];

/** Runs one session of a main agent, which must exit 0. */
export function runHost(host: Host, person: Scratch, mode: 'editing' | 'asking', input: string) {
  const driver = DRIVERS[host];
  const env = { ...person.env, ...driver.env, ...(mode === 'asking' && driver.askingEnv) };
  return execa(host, driver[mode], { cwd: person.project, env, extendEnv: false, input, timeout: 120_000 });
}

/** Does what a person does in Codex's /hooks: trusts the project, and the entries that Codex lists for it. */
export async function trustCodexHooks(person: Scratch) {
  const config = join(person.home, '.codex/config.toml');
  const append = (text: string) => person.write(config, person.read(config) + text);
  append(`[projects.${JSON.stringify(person.project)}]\ntrust_level = "trusted"\n`);
  const server = execa('codex', ['app-server'], {
    cwd: person.project,
    env: person.env,
    extendEnv: false,
    reject: false,
  });
  const lines = createInterface({ input: server.stdout });
  const send = (message: object) => server.stdin.write(`${JSON.stringify(message)}\n`);
  send({ id: 1, method: 'initialize', params: { clientInfo: { name: 'test', version: '1' } } });
  await once(lines, 'line');
  send({ id: 2, method: 'hooks/list', params: { cwds: [person.project] } });
  for await (const line of lines) {
    const { id, result } = JSON.parse(line);
    if (id !== 2) continue;
    for (const { key, currentHash } of result.data[0].hooks)
      append(`[hooks.state.${JSON.stringify(key)}]\ntrusted_hash = "${currentHash}"\n`);
    server.stdin.end();
  }
  await server;
}
