import * as z from 'zod/mini';
import type { Action } from '../../policy/types';
import type { LookupKind, ShellDialect } from '../../shell/types';
import { looseText, parsePayload } from '../payload';

const DELEGATION = new Set(['Agent', 'Task', 'Workflow', 'SendMessage']);

const COORDINATION = new Set(
  `AskUserQuestion TodoWrite TodoRead TaskCreate TaskGet TaskList TaskUpdate TaskStop TaskOutput BashOutput KillShell
   ToolSearch EnterPlanMode ExitPlanMode StructuredOutput SubagentHandback ReportFindings ListAgents TeamCreate
   TeamDelete McpTaskCheck CronCreate CronDelete CronList ScheduleWakeup RemoteTrigger PushNotification EnterWorktree
   ExitWorktree`.split(/\s+/),
);

const LOOKUPS = new Map<string, LookupKind>([
  ['Read', 'read'],
  ['NotebookRead', 'read'],
  ['Grep', 'search'],
  ['LSP', 'search'],
  ['Glob', 'list'],
  ['LS', 'list'],
  ['WebFetch', 'remote'],
  ['WebSearch', 'remote'],
]);

const SHELLS = new Map<string, ShellDialect>([
  ['Bash', 'bash'],
  ['PowerShell', 'powershell'],
]);

const EDITS = new Set(['Edit', 'Write', 'MultiEdit', 'NotebookEdit', 'Delete', 'apply_patch']);
const MCP_RESOURCES = new Set(['ListMcpResourcesTool', 'ReadMcpResourceTool']);

const inputSchema = z.object({
  command: z.optional(z.unknown()),
  file_path: looseText,
  notebook_path: looseText,
  path: looseText,
  url: looseText,
  skill: looseText,
  subagent_type: looseText,
});
const shellSchema = z.object({ command: z.string() });

/** What one of Claude Code's tool calls does. */
export function actionOf(tool: string, rawInput: unknown): Action {
  const input = z.catch(inputSchema, {}).parse(rawInput);
  const path = input.file_path ?? input.notebook_path ?? input.path;
  const kind = LOOKUPS.get(tool);
  if (kind) return { type: 'lookup', kind, path, url: input.url };
  if (EDITS.has(tool)) return { type: 'edit', paths: path ? [path] : [] };
  if (DELEGATION.has(tool)) return { type: 'delegate', agentType: input.subagent_type };
  if (COORDINATION.has(tool)) return { type: 'coordinate' };
  if (tool === 'Skill') return { type: 'skill', name: input.skill?.replace(/^\//, '') ?? '' };
  if (tool.startsWith('mcp__') || MCP_RESOURCES.has(tool)) return { type: 'mcp' };
  const dialect = SHELLS.get(tool);
  if (dialect || typeof input.command === 'string') {
    return { type: 'shell', ...parsePayload(shellSchema, input), dialect: dialect ?? 'bash' };
  }
  // Without a command, Monitor only listens to a socket.
  return { type: tool === 'Monitor' ? 'coordinate' : 'unknown' };
}
