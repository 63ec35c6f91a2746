import { join } from 'node:path';
import { type Environment, homeFolder } from '../../common/environment';
import { textAt, valueAt } from '../../config/fields';
import { RULE_TOOLS } from '../../policy/rules';
import type { ToolCall } from '../../policy/types';
import { readEvent, USUAL_EVENTS, usualReply } from '../shared/hook-protocol';
import { pathBelow } from '../shared/paths';
import * as tools from '../shared/tool-table';
import type { HookAdapter } from '../shared/types';

// Codex joins a tool's namespace and name with nothing between.
const NAMESPACE = /^(?:collaboration|multi_agent_v\d+|clock)(?=[a-z])/;
const PATCH_IN_SHELL = /^apply_patch <<'(\w+)'\n(.*?)\n\1(\n.*)?$/s;

const TOOLS: tools.ToolTable = {
  Bash: tools.shell(),
  apply_patch: tools.patch('command'),
  view_image: tools.lookup('Read', 'read'),
  spawn_agent: tools.subagent({
    typeField: 'agent_type',
    requestFields: ['message'],
    general: ['default', 'worker'],
    reading: ['explorer'],
    staysNative: isFork,
  }),
  'followup_task send_message send_input resume_agent': tools.DELEGATES,
  'wait_agent list_agents list_agent_models interrupt_agent close_agent': tools.COORDINATES,
  'update_plan request_user_input tool_search sleep': tools.COORDINATES,
  'list_mcp_resources list_mcp_resource_templates read_mcp_resource': tools.USES_MCP,
};

export const codexHook: HookAdapter = {
  canAsk: false,
  suggest: (role) => tools.asRole('spawn_agent (without a fork of your turns)', role),
  // Codex delivers a patch inside a shell line twice: as the shell call, and as a child call, which is skipped here.
  parse: (raw) =>
    raw.parent_tool_use_id && raw.tool_name === 'apply_patch' ? undefined : readEvent(raw, USUAL_EVENTS, codexCall),
  reply: (answer, event) => usualReply(answer, event),
  isOwnFile: (path, _access, _project, env) => pathBelow(join(codexFolder(env), 'memories'), path).endsWith('.md'),
};

/** Codex's own folder, with the person's settings and memories. */
export function codexFolder(env: Environment): string {
  return env.CODEX_HOME || join(homeFolder(env), '.codex');
}

function codexCall(tool: string, input: unknown): ToolCall {
  if (tool.startsWith(RULE_TOOLS.mcp)) return { tool, action: { type: 'mcp' } };
  const [, , patchText, rest] = PATCH_IN_SHELL.exec(tool === 'Bash' ? (textAt(input, 'command') ?? '') : '') ?? [];
  if (patchText && !rest?.trim()) return { tool: 'apply_patch', action: tools.editOfPatch(patchText) };
  return tools.callOf(TOOLS, tool.replace(NAMESPACE, ''), input);
}

// The version of `spawn_agent` that takes a `task_name` forks the whole conversation by default.
function isFork(input: unknown): boolean {
  const turns = textAt(input, 'fork_turns') ?? (textAt(input, 'task_name') ? 'all' : 'none');
  return turns !== 'none' || valueAt(input, 'fork_context') === true;
}
