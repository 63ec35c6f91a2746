import { textAt } from '../../config/fields';
import type { ToolCall } from '../../policy/types';
import * as tools from '../shared/tool-table';

const TOOLS: tools.ToolTable = {
  Bash: tools.shell(),
  PowerShell: tools.shell('powershell'),
  // Without a command, Monitor only listens to a socket.
  Monitor: { actionOf: (input) => (textAt(input, 'command') ? tools.shell() : tools.COORDINATES).actionOf(input) },
  Read: tools.lookup('Read', 'read', 'file_path'),
  NotebookRead: tools.lookup('Read', 'read', 'notebook_path'),
  Grep: tools.lookup('Grep', 'search'),
  LSP: tools.lookup('LSP', 'search'),
  Glob: tools.lookup('Glob', 'list'),
  LS: tools.lookup('LS', 'list'),
  WebFetch: tools.lookup('WebFetch', 'remote', 'url'),
  WebSearch: tools.lookup('WebSearch', 'remote'),
  'Edit Write MultiEdit NotebookEdit Delete apply_patch': tools.edit('Edit', 'file_path', 'notebook_path', 'path'),
  Skill: tools.skill('skill'),
  // A job can replace only these agent types. A fork needs the conversation, and a custom agent its own instructions.
  'Agent Task': tools.subagent({
    typeField: 'subagent_type',
    requestFields: ['description', 'prompt'],
    modelField: 'model',
    general: ['general-purpose', 'claude'],
    reading: ['Explore', 'Plan'],
    staysNative: (input) => !textAt(input, 'prompt'),
  }),
  'Workflow SendMessage': tools.DELEGATES,
  'ListMcpResources ReadMcpResource ReadMcpResourceDir ListMcpResourcesTool ReadMcpResourceTool ReadMcpResourceDirTool':
    tools.USES_MCP,
  Projects: hostedDocuments('method', /^project_(?:info|read|search|memory_list|memory_read)$/),
  Artifact: hostedDocuments('action', /^(?:list|read|list_types|list_assets|status|watch|unwatch)$/),
  [`AskUserQuestion TodoWrite TodoRead TaskCreate TaskGet TaskList TaskUpdate TaskStop TaskOutput BashOutput KillShell
    ToolSearch EnterPlanMode ExitPlanMode StructuredOutput SubagentHandback ReportFindings ListAgents TeamCreate
    TeamDelete McpTaskCheck CronCreate CronDelete CronList ScheduleWakeup RemoteTrigger PushNotification EnterWorktree
    ExitWorktree RefreshMcpTools WaitForMcpServers ReadNotifications SendUserMessage SendUserFile ProposeGoal
    ProposeSkills propose_skills ShowOnboardingRolePicker OfferChromeSetup`]: tools.COORDINATES,
};

/** What one of Claude Code's tool calls does. In plan mode, a subagent only reads. */
export function claudeCall(tool: string, input: unknown, isPlanning = false): ToolCall {
  const call = tools.callOf(
    TOOLS,
    tool,
    input,
    tool.startsWith('mcp__') ? { tool, action: { type: 'mcp' } } : undefined,
  );
  if (isPlanning && call.action.type === 'delegate' && call.action.handover) call.action.handover.isReadOnly = true;
  return call;
}

/** A tool for documents on claude.ai. `field` names its operation, and `reads` matches those that change nothing. */
function hostedDocuments(field: string, reads: RegExp): tools.Tool {
  return {
    actionOf: (input) =>
      reads.test(textAt(input, field) ?? '') ? { type: 'lookup', kind: 'remote' } : { type: 'change-remote' },
  };
}
