// The plugin of a job's OpenCode worker. It adds the job's grants to the person's rules, which only OpenCode can
// resolve, and writes to the stream what that leaves out: a call's start, retries, and the steps of subagents.

export const OrchestratorWorker = async () => {
  const subagents = new Set();
  return {
    async config(config) {
      const grants = JSON.parse(process.env.ORCHESTRATOR_OPENCODE_GRANTS ?? '{}');
      const rules = asPatterns(config.permission);
      for (const [tool, patterns] of Object.entries(grants)) grant(rules, tool, patterns);
      config.permission = rules;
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

// The last match counts. A grant answers only a general "ask", and goes before the person's narrower rules.
function grant(rules, tool, patterns) {
  const own = Object.entries(asPatterns(rules[tool]));
  const general = own.findIndex(([pattern]) => pattern === '*');
  if ((own[general]?.[1] ?? rules['*']) !== 'ask') return;
  const allowed = patterns.map((pattern) => [pattern, 'allow']);
  rules[tool] = Object.fromEntries([['*', 'ask'], ...allowed, ...own.slice(general + 1)]);
}
