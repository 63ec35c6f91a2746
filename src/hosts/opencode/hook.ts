import { join } from 'node:path';
import { type Environment, homeFolder } from '../../common/environment';
import { isRecord } from '../../common/files/json-file';
import { textAt, valueAt } from '../../config/fields';
import type { Project } from '../../config/project';
import { matchesWildcard } from '../../config/rule-syntax';
import type { Action, FileAccess, ToolCall } from '../../policy/types';
import { readEvent } from '../shared/hook-protocol';
import { pathBelow } from '../shared/paths';
import * as tools from '../shared/tool-table';
import type { Answer, HookAdapter, HookEvent } from '../shared/types';

const EVENTS = {
  'tool-call': 'tool.execute.before',
  'session-start': 'experimental.chat.system.transform',
  prompt: 'chat.message',
};

const TOOLS: tools.ToolTable = {
  bash: tools.shell(),
  read: tools.lookup('Read', 'read', 'filePath'),
  grep: tools.lookup('Grep', 'search'),
  lsp: tools.lookup('LSP', 'search', 'filePath'),
  'glob list': tools.lookup('Glob', 'list'),
  webfetch: tools.lookup('WebFetch', 'remote', 'url'),
  'websearch codesearch': tools.lookup('WebSearch', 'remote'),
  write: tools.edit('Write', 'filePath'),
  'edit multiedit': tools.edit('Edit', 'filePath'),
  'apply_patch patch': tools.patch('patchText'),
  skill: tools.skill('name'),
  task: tools.subagent({
    typeField: 'subagent_type',
    requestFields: ['description', 'prompt'],
    general: ['general'],
    reading: ['explore'],
    staysNative: (input) => textAt(input, 'task_id') !== undefined,
  }),
  'todowrite todoread question plan_enter plan_exit task_status invalid StructuredOutput': tools.COORDINATES,
  'list_mcp_resources list_mcp_resource_templates read_mcp_resource': tools.USES_MCP,
};

/** Talks to hooks/opencode-plugin.js. Projects keep old copies of that plugin, so its messages must stay compatible. */
export const opencodeHook: HookAdapter = {
  canAsk: false,
  suggest: (role) => tools.asRole(`task(subagent_type: "${role === 'explorer' ? 'explore' : 'general'}")`, role),
  parse,
  reply,
  isOwnFile,
};

/** What one of OpenCode's tool calls does. */
export function opencodeCall(tool: string, input: unknown): ToolCall {
  return tools.callOf(TOOLS, tool, input, tools.mcpCall(tool, '_'));
}

function parse(raw: Record<string, unknown>): HookEvent | undefined {
  const { event, cwd, input, output, lookup: session } = raw;
  const [sessionId, callId] = [textAt(input, 'sessionID'), textAt(input, 'callID')];
  const payload = {
    hook_event_name: event,
    cwd,
    session_id: sessionId,
    // A subagent's session is the one with a parent.
    agent_id: textAt(session, 'parentID'),
    agent_type: textAt(session, 'agent'),
    tool_name: textAt(input, 'tool'),
    tool_input: valueAt(output, 'args'),
    tool_use_id: callId && `${sessionId}:${callId}`,
  };
  return readEvent(payload, EVENTS, (tool, args) => {
    const call = opencodeCall(tool, args);
    return { ...call, action: applyHostRules(call.action, raw.permissions, payload.agent_type) };
  });
}

// The plugin runs before OpenCode checks its own rules, so a call that they restrict must not become a job.
function applyHostRules(action: Action, permissions: unknown, agent: string | undefined): Action {
  if (action.type !== 'delegate' || !action.handover) return action;
  const rules = [permissions]
    .flat()
    .flatMap((set) => matching(set, 'task').flatMap((rule) => matching(rule, action.agentType ?? '')));
  if ((rules.at(-1) ?? 'allow') !== 'allow') return { ...action, handover: undefined };
  return agent === 'plan' ? { ...action, handover: { ...action.handover, isReadOnly: true } } : action;
}

// The rules whose pattern matches `name`. A plain decision, such as "ask", matches every name.
function matching(rules: unknown, name: string): unknown[] {
  if (!isRecord(rules)) return rules ? [rules] : [];
  return Object.entries(rules).flatMap(([pattern, rule]) => (matchesWildcard(pattern, name) ? [rule] : []));
}

function reply({ outcome, message, notice, liftsTimeout }: Answer): string {
  if (!message && !notice && !liftsTimeout) return '';
  return JSON.stringify({ [outcome === 'deny' ? 'denial' : 'context']: message, notice, liftsTimeout });
}

function isOwnFile(path: string, access: FileAccess, project: Project, env: Environment): boolean {
  const data = join(env.XDG_DATA_HOME || join(homeFolder(env), '.local', 'share'), 'opencode');
  if (access === 'read' && pathBelow(join(data, 'tool-output'), path) !== '') return true;
  return [data, join(project.checkout, '.opencode')].some((folder) =>
    pathBelow(join(folder, 'plans'), path).endsWith('.md'),
  );
}
