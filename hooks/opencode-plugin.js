// Written by `orchestrator install --host opencode`, which replaces it. It carries OpenCode's events to the hook and
// decides nothing. A throw denies the call, so the only one here is the hook's denial.
import { exec } from 'node:child_process';

const COMMAND = '';
const TIMEOUT_MS = 30_000;

export const OrchestratorHook = async ({ client, directory }) => {
  const briefings = new Map();
  const warnings = new Map();
  const agents = new Map();
  let config;

  async function ask(event, input, args) {
    try {
      // Without the session a subagent would pass for the main agent, so a failed lookup gives no decision.
      const { parentID, agent: first } = (await client.session.get({ path: { id: input.sessionID } })).data;
      const agent = agents.get(input.sessionID) ?? first;
      const permissions = [config?.permission, config?.agent?.[agent]?.permission];
      const { sessionID, callID, tool } = input;
      const call = { input: { sessionID, callID, tool }, output: { args } };
      const reply = await run({ event, cwd: directory, ...call, lookup: { parentID, agent }, permissions });
      if (reply.notice) client.tui.showToast({ body: { message: reply.notice, variant: 'warning' } }).catch(() => {});
      return reply;
    } catch {
      return {};
    }
  }

  return {
    async config(resolved) {
      config = resolved;
    },
    async 'chat.message'(input, output) {
      agents.set(input.sessionID, output?.message?.agent);
      briefings.delete(input.sessionID);
      await ask('chat.message', input);
    },
    async 'experimental.chat.system.transform'(input, output) {
      if (!briefings.has(input.sessionID))
        briefings.set(input.sessionID, ask('experimental.chat.system.transform', input));
      const { context } = await briefings.get(input.sessionID);
      if (context) output?.system?.push(context);
    },
    async 'tool.execute.before'(input, output) {
      const { denial, context, liftsTimeout } = await ask('tool.execute.before', input, output?.args);
      if (denial) throw new Error(denial);
      if (liftsTimeout) delete output.args.timeout;
      if (context) warnings.set(input.callID, context);
    },
    async 'tool.execute.after'(input, output) {
      const text = warnings.get(input.callID);
      if (!warnings.delete(input.callID) || !output) return;
      // An MCP tool's result is a list of parts.
      if (Array.isArray(output.content)) output.content.push({ type: 'text', text });
      else output.output = `${output.output ?? ''}\n\n${text}`;
    },
  };
};

async function run(payload) {
  const stdout = await new Promise((resolve) => {
    const { stdin } = exec(COMMAND, { timeout: TIMEOUT_MS }, (_, text) => resolve(text));
    stdin.on('error', () => {}).end(JSON.stringify(payload));
  });
  return JSON.parse(stdout.trim() || '{}') ?? {};
}
