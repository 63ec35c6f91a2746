// The plugin for a job's OpenCode worker. It adds the job's grants to the person's rules, once OpenCode has resolved
// those. It prints what OpenCode's stream leaves out: the start of a call, retries, and the steps of subagents. And it
// lets a command that starts a background process return.
import { randomUUID } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

// A single `&`, as opposed to `&&`, `2>&1`, `&>` and `|&`.
const STARTS_IN_BACKGROUND = /(?<![&<>|])&(?![&>])/;
const MAX_OUTPUT = 30_000;

export const OrchestratorWorker = async () => {
  const subagents = new Set();
  const outputFiles = new Map();
  return {
    async config(config) {
      const grants = JSON.parse(process.env.ORCHESTRATOR_OPENCODE_GRANTS ?? '{}');
      const rules = asPatterns(config.permission);
      for (const [tool, patterns] of Object.entries(grants)) grant(rules, tool, patterns);
      config.permission = rules;
    },
    // OpenCode waits until a command's output is closed, and a background process would keep it open for ever.
    async 'tool.execute.before'({ tool, callID }, { args }) {
      if (tool !== 'bash' || !STARTS_IN_BACKGROUND.test(args.command)) return;
      const file = join(process.env.ORCHESTRATOR_OPENCODE_SCRATCH, `output-${randomUUID()}`);
      outputFiles.set(callID, file);
      args.command = `{ ${args.command}\n} >>'${file.replaceAll("'", "'\\''")}' 2>&1`;
    },
    async 'tool.execute.after'({ callID }, result) {
      const file = outputFiles.get(callID);
      const printed = file && existsSync(file) ? readFileSync(file, 'utf8').slice(-MAX_OUTPUT) : '';
      if (printed) result.output = printed + result.output.replace(/^\(no output\)/, '');
    },
    async event({ event: { type, properties } }) {
      const { info, status, part } = properties ?? {};
      if (type === 'session.created' && info?.parentID) subagents.add(info.id);
      if (status?.type === 'retry') write('retry', status);
      if (part) writePart(part, subagents.has(part.sessionID));
    },
  };
};

function write(type, fields) {
  process.stdout.write(`${JSON.stringify({ type, ...fields })}\n`);
}

function writePart(part, isSubagents) {
  if (part.type === 'step-finish' && isSubagents) write('subagent_step', { part });
  if (part.type !== 'tool') return;
  const { status, metadata } = part.state;
  // OpenCode repeats a running call with each piece of its output.
  if (status === 'running' ? !metadata : isSubagents && status !== 'pending') write('tool_use', { part });
}

function asPatterns(rule) {
  return typeof rule === 'string' ? { '*': rule } : { ...rule };
}

// The last matching rule wins. A grant replaces only a general "ask", and goes before the person's narrower rules.
function grant(rules, tool, patterns) {
  const own = Object.entries(asPatterns(rules[tool]));
  const general = own.findIndex(([pattern]) => pattern === '*');
  if ((own[general]?.[1] ?? rules['*']) !== 'ask') return;
  const allowed = patterns.map((pattern) => [pattern, 'allow']);
  rules[tool] = Object.fromEntries([['*', 'ask'], ...allowed, ...own.slice(general + 1)]);
}
