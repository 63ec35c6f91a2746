import { join } from 'node:path';
import { type Environment, homeFolder } from '../../common/environment';
import type { Project } from '../../config/project';
import type { FileAccess, ToolCall } from '../../policy/types';
import { decisionFields, readEvent, USUAL_EVENTS, withDerivedCallId } from '../shared/hook-protocol';
import { pathBelow } from '../shared/paths';
import * as tools from '../shared/tool-table';
import type { Answer, HookAdapter, HookEvent } from '../shared/types';

const TOOLS: tools.ToolTable = {
  bash: tools.shell(),
  powershell: tools.shell('powershell'),
  view: tools.lookup('Read', 'read'),
  grep: tools.lookup('Grep', 'search'),
  lsp: tools.lookup('LSP', 'search'),
  glob: tools.lookup('Glob', 'list'),
  web_fetch: tools.lookup('WebFetch', 'remote', 'url'),
  web_search: tools.lookup('WebSearch', 'remote'),
  create: tools.edit('Write', 'path'),
  edit: tools.edit('Edit', 'path'),
  apply_patch: tools.patch('input'),
  skill: tools.skill('skill'),
  task: tools.subagent({
    typeField: 'agent_type',
    requestFields: ['description', 'prompt'],
    general: ['general-purpose', 'task'],
    reading: ['explore'],
  }),
  write_agent: tools.DELEGATES,
  'read_agent list_agents read_bash stop_bash list_bash read_powershell stop_powershell list_powershell':
    tools.COORDINATES,
  'sql session_store_sql update_todo ask_user report_intent exit_plan_mode task_complete store_memory':
    tools.COORDINATES,
  fetch_copilot_cli_documentation: tools.COORDINATES,
};

// Copilot sends Claude Code's tool names to a hook in Claude Code's settings. They are mapped back to Copilot's, so
// that a call that reaches both registrations is judged the same.
const OWN_NAMES = new Map(
  Object.entries({
    Bash: process.platform === 'win32' ? 'powershell' : 'bash',
    Read: 'view',
    Write: 'create',
    Edit: 'edit',
    Grep: 'grep',
    rg: 'grep',
    Glob: 'glob',
    Agent: 'task',
    Skill: 'skill',
    WebFetch: 'web_fetch',
    WebSearch: 'web_search',
    AskUserQuestion: 'ask_user',
    TodoWrite: 'update_todo',
  }),
);

const SESSION_NOTE = /^[^/]+\/.+\.md$/;
const SAVED_OUTPUT = /^[^/]*copilot-tool-output[^/]*$/;

export const copilotHook: HookAdapter = {
  canAsk: false,
  suggest: (role) => tools.asRole(`task(agent_type: "${role === 'explorer' ? 'explore' : 'general-purpose'}")`, role),
  parse,
  reply,
  isOwnFile,
};

/** Copilot's own folder, with the person's hooks and sessions. */
export function copilotFolder(env: Environment): string {
  return env.COPILOT_HOME || join(homeFolder(env), '.copilot');
}

/** What one of Copilot's tool calls does. */
export function copilotCall(name: string, input: unknown): ToolCall {
  const tool = name === 'Edit' && typeof input === 'string' ? 'apply_patch' : (OWN_NAMES.get(name) ?? name);
  return tools.callOf(TOOLS, tool, input, tools.mcpCall(tool, '-'));
}

function parse(raw: Record<string, unknown>): HookEvent | undefined {
  const payload = 'sessionId' in raw || 'toolName' in raw ? fromCamelCase(raw) : raw;
  return withDerivedCallId(readEvent(payload, USUAL_EVENTS, copilotCall), raw.timestamp);
}

// Copilot's camelCase payloads don't name their event, so it is inferred from their fields.
function fromCamelCase(raw: Record<string, unknown>): Record<string, unknown> {
  const events = {
    toolName: USUAL_EVENTS['tool-call'],
    source: USUAL_EVENTS['session-start'],
    prompt: USUAL_EVENTS.prompt,
  };
  return {
    ...raw,
    hook_event_name: Object.entries(events).find(([field]) => field in raw)?.[1] ?? 'other',
    session_id: raw.sessionId,
    agent_id: raw.agentId,
    agent_type: raw.agentType,
    tool_name: raw.toolName,
    tool_input: raw.toolArgs,
  };
}

// The fields go at the top level, the only place that Copilot reads in both of its hook formats.
function reply(answer: Answer): string {
  return answer.message || answer.notice
    ? JSON.stringify({ systemMessage: answer.notice, ...decisionFields(answer) })
    : '';
}

function isOwnFile(path: string, access: FileAccess, _project: Project, env: Environment): boolean {
  const inSessions = pathBelow(join(copilotFolder(env), 'session-state'), path);
  if (access === 'write') return SESSION_NOTE.test(inSessions);
  return inSessions !== '' || SAVED_OUTPUT.test(pathBelow(env.TMPDIR || env.TEMP || '/tmp', path));
}
