// Runs the real Claude Code CLI against the scripted model API.
import { delimiter, dirname } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';

const packageBin = fileURLToPath(new URL('../../node_modules/.bin', import.meta.url));

export type ClaudeEvent = { type: string; subtype?: string; [field: string]: unknown };
export type ClaudeResult = ClaudeEvent & {
  is_error: boolean;
  result?: string;
  session_id: string;
  terminal_reason: string;
  total_cost_usd: number;
  permission_denials: { tool_name: string; tool_use_id: string; tool_input: Record<string, unknown> }[];
};
export type ClaudeRun = {
  exitCode: number | undefined;
  events: ClaudeEvent[];
  /** The last one: a run with background work has several, and a killed run none. */
  result: ClaudeResult | undefined;
  stderr: string;
};
export type ClaudeOptions = {
  cwd: string;
  env: Record<string, string | undefined>;
  prompt: string;
  args?: string[];
  timeoutMs?: number;
};

/** The whole environment. Nothing is inherited, so the CLI can't find a real model, account or settings file. */
export function claudeEnv({ home, api }: { home: string; api: { url: string } }) {
  return {
    HOME: home,
    PATH: [packageBin, dirname(process.execPath), '/usr/bin', '/bin'].join(delimiter),
    ANTHROPIC_BASE_URL: api.url,
    ANTHROPIC_API_KEY: 'dummy-key-for-the-scripted-api',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    DISABLE_AUTOUPDATER: '1',
  };
}

export async function runClaude(options: ClaudeOptions): Promise<ClaudeRun> {
  const { cwd, env, prompt, args = [], timeoutMs = 60_000 } = options;
  // The prompt goes on stdin because list flags such as --allowedTools would swallow it as an argument.
  const run = await execa('claude', ['-p', '--output-format', 'stream-json', '--verbose', ...args], {
    cwd,
    env,
    extendEnv: false,
    input: prompt,
    timeout: timeoutMs,
    reject: false,
  });
  const neverStarted = run.exitCode === undefined && run.signal === undefined;
  if (neverStarted || run.timedOut) throw run;
  const events = parseEvents(run.stdout);
  const result = events.findLast((event): event is ClaudeResult => event.type === 'result');
  return { exitCode: run.exitCode, events, result, stderr: run.stderr };
}

function parseEvents(stdout: string): ClaudeEvent[] {
  return stdout
    .split('\n')
    .filter((line) => line.startsWith('{'))
    .map((line) => JSON.parse(line));
}
