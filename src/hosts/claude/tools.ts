import type { ToolCall } from '../../policy/types';
import { textAt } from '../shared/payload';
import {
  COORDINATES,
  callOf,
  DELEGATES,
  edit,
  lookup,
  shell,
  skill,
  subagent,
  type Tool,
  type ToolTable,
  USES_MCP,
} from '../shared/tool-table';

const TOOLS: ToolTable = {
  Bash: shell(),
  PowerShell: shell('powershell'),
  // Without a command, it only listens to a socket.
  Monitor: { actionOf: (input) => (textAt(input, 'command') ? shell() : COORDINATES).actionOf(input) },
  Read: lookup('Read', 'read', 'file_path'),
  NotebookRead: lookup('Read', 'read', 'notebook_path'),
  Grep: lookup('Grep', 'search'),
  LSP: lookup('LSP', 'search'),
  Glob: lookup('Glob', 'list'),
  LS: lookup('LS', 'list'),
  WebFetch: lookup('WebFetch', 'remote', 'url'),
  WebSearch: lookup('WebSearch', 'remote'),
  'Edit Write MultiEdit NotebookEdit Delete apply_patch': edit('Edit', 'file_path', 'notebook_path', 'path'),
  Skill: skill('skill'),
  // A fork needs the main agent's context, and a custom agent its own instructions and tools, so no job can stand in.
  'Agent Task': subagent({
    typeField: 'subagent_type',
    requestFields: ['description', 'prompt'],
    modelField: 'model',
    general: ['general-purpose', 'claude'],
    reading: ['Explore', 'Plan'],
    staysNative: (input) => !textAt(input, 'prompt'),
  }),
  'Workflow SendMessage': DELEGATES,
  'ListMcpResources ReadMcpResource ReadMcpResourceDir ListMcpResourcesTool ReadMcpResourceTool ReadMcpResourceDirTool':
    USES_MCP,
  Projects: hostedDocuments('method', /^project_(?:info|read|search|memory_list|memory_read)$/),
  Artifact: hostedDocuments('action', /^(?:list|read|list_types|list_assets|status|watch|unwatch)$/),
  [`AskUserQuestion TodoWrite TodoRead TaskCreate TaskGet TaskList TaskUpdate TaskStop TaskOutput BashOutput KillShell
    ToolSearch EnterPlanMode ExitPlanMode StructuredOutput SubagentHandback ReportFindings ListAgents TeamCreate
    TeamDelete McpTaskCheck CronCreate CronDelete CronList ScheduleWakeup RemoteTrigger PushNotification EnterWorktree
    ExitWorktree RefreshMcpTools WaitForMcpServers ReadNotifications SendUserMessage SendUserFile ProposeGoal
    ProposeSkills propose_skills ShowOnboardingRolePicker OfferChromeSetup`]: COORDINATES,
};

/** What one of Claude Code's tool calls does. In plan mode, a subagent only reads. */
export function claudeCall(tool: string, input: unknown, isPlanning = false): ToolCall {
  const call = callOf(TOOLS, tool, input, tool.startsWith('mcp__') ? { tool, action: { type: 'mcp' } } : undefined);
  if (isPlanning && call.action.type === 'delegate' && call.action.handover) call.action.handover.isReadOnly = true;
  return call;
}

/** A tool for documents on claude.ai. `field` names its operation, and `reads` matches those that change nothing. */
function hostedDocuments(field: string, reads: RegExp): Tool {
  return {
    actionOf: (input) =>
      reads.test(textAt(input, field) ?? '') ? { type: 'lookup', kind: 'remote' } : { type: 'change-remote' },
  };
}
