import { join } from 'node:path';
import type { Environment } from '../../common/environment';
import type { Project } from '../../config/project';
import type { FileAccess, ToolCall } from '../../policy/types';
import { readEvent, usualReply, withDerivedCallId } from '../shared/hook-protocol';
import { pathBelow } from '../shared/paths';
import * as tools from '../shared/tool-table';
import type { Answer, HookAdapter, HookEvent } from '../shared/types';
import { geminiHome, isRestricted } from './settings';

export const GEMINI_EVENTS = {
  'tool-call': 'BeforeTool',
  'tool-done': 'AfterTool',
  'session-start': 'SessionStart',
  prompt: 'BeforeAgent',
};

const MCP_PREFIX = 'mcp_';
const NOTE = /^(?:GEMINI\.md|tmp\/[^/]+\/(?:[^/]+\/)?(?:plans|memory)\/.+\.md)$/;
const SAVED_OUTPUT = /^tmp\/[^/]+\/tool-outputs\/./;

const TOOLS: tools.ToolTable = {
  run_shell_command: tools.shell(process.platform === 'win32' ? 'powershell' : 'bash'),
  'read_file read_many_files': tools.lookup('Read', 'read', 'file_path'),
  'grep_search search_file_content': tools.lookup('Grep', 'search', 'dir_path'),
  'glob list_directory': tools.lookup('Glob', 'list', 'dir_path'),
  web_fetch: tools.lookup('WebFetch', 'remote', 'url'),
  google_web_search: tools.lookup('WebSearch', 'remote'),
  write_file: tools.edit('Write', 'file_path'),
  replace: tools.edit('Edit', 'file_path'),
  activate_skill: tools.skill('name'),
  invoke_agent: tools.subagent({
    typeField: 'agent_name',
    requestFields: ['prompt'],
    general: ['generalist'],
    reading: ['codebase_investigator'],
  }),
  'write_todos update_topic ask_user enter_plan_mode exit_plan_mode save_memory complete_task': tools.COORDINATES,
  'list_background_processes read_background_output get_internal_docs': tools.COORDINATES,
  'list_mcp_resources read_mcp_resource': tools.USES_MCP,
};

export const geminiHook: HookAdapter = {
  canAsk: false,
  hidesSubagents: true,
  suggest: (role) =>
    tools.asRole(`invoke_agent(agent_name: "${role === 'explorer' ? 'codebase_investigator' : 'generalist'}")`, role),
  parse: (raw) => withDerivedCallId(readEvent(raw, GEMINI_EVENTS, geminiCall), raw.timestamp),
  reply,
  isOwnFile,
  isRestricted,
};

/** What one of Gemini's tool calls does. */
export function geminiCall(tool: string, input: unknown): ToolCall {
  return tools.callOf(
    TOOLS,
    tool,
    input,
    tool.startsWith(MCP_PREFIX) ? tools.mcpCall(tool, '_', tool.slice(MCP_PREFIX.length)) : undefined,
  );
}

function reply(answer: Answer, event?: HookEvent): string {
  const { outcome, message, notice } = answer;
  if (outcome === 'deny') return JSON.stringify({ decision: 'deny', reason: message, systemMessage: notice });
  return usualReply(answer, event, GEMINI_EVENTS);
}

function isOwnFile(path: string, access: FileAccess, _project: Project, env: Environment): boolean {
  const own = pathBelow(join(geminiHome(env), '.gemini'), path);
  if (NOTE.test(own) || (access === 'read' && SAVED_OUTPUT.test(own))) return true;
  // Gemini tells its hooks where the settings have put the plans.
  return Boolean(env.GEMINI_PLANS_DIR && pathBelow(env.GEMINI_PLANS_DIR, path).endsWith('.md'));
}
