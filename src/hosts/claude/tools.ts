import * as z from 'zod/mini';
import type { Environment } from '../../common/environment';
import { isRecord } from '../../common/files/json-file';
import type { Project } from '../../config/project';
import { matchesWildcard, parseRule, type Rule } from '../../config/rule-syntax';
import { coversTool } from '../../policy/rules';
import type { LookupKind, ShellDialect } from '../../policy/shell/model/types';
import type { Action, ToolCall } from '../../policy/types';
import { parsePayload, textAt, valueAt } from '../shared/payload';
import { managedSources } from './managed-settings';
import { permissionsOf, readSettings, settingsFiles } from './settings';

const DELEGATION = new Set(['Agent', 'Task', 'Workflow', 'SendMessage']);

const SUBAGENT_TOOLS = ['Agent', 'Task'];
// A fork needs the main agent's context, and a custom agent its own instructions and tools, so no job can stand in.
const READING_AGENTS = ['Explore', 'Plan'];
const GENERAL_AGENTS = ['general-purpose', 'claude'];

const COORDINATION = new Set(
  `AskUserQuestion TodoWrite TodoRead TaskCreate TaskGet TaskList TaskUpdate TaskStop TaskOutput BashOutput KillShell
   ToolSearch EnterPlanMode ExitPlanMode StructuredOutput SubagentHandback ReportFindings ListAgents TeamCreate
   TeamDelete McpTaskCheck CronCreate CronDelete CronList ScheduleWakeup RemoteTrigger PushNotification EnterWorktree
   ExitWorktree RefreshMcpTools WaitForMcpServers ReadNotifications SendUserMessage SendUserFile ProposeGoal
   ProposeSkills propose_skills ShowOnboardingRolePicker OfferChromeSetup`.split(/\s+/),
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
const MCP_RESOURCES = /^(?:ListMcpResources|ReadMcpResource|ReadMcpResourceDir)(?:Tool)?$/;

/** Tools for documents on claude.ai: the field that names the operation, and the operations that change nothing. */
const HOSTED_DOCUMENTS = new Map([
  ['Projects', { field: 'method', reads: /^project_(?:info|read|search|memory_list|memory_read)$/ }],
  ['Artifact', { field: 'action', reads: /^(?:list|read|list_types|list_assets|status|watch|unwatch)$/ }],
]);

const shellSchema = z.object({ command: z.string() });

/** What one of Claude Code's tool calls does. */
export function actionOf(tool: string, input: unknown, isPlanning = false): Action {
  const path = textAt(input, 'file_path') ?? textAt(input, 'notebook_path') ?? textAt(input, 'path');
  const kind = LOOKUPS.get(tool);
  if (kind) return { type: 'lookup', kind, path, url: textAt(input, 'url') };
  if (EDITS.has(tool)) return { type: 'edit', paths: path ? [path] : [] };
  if (DELEGATION.has(tool)) return delegation(tool, input, isPlanning);
  if (COORDINATION.has(tool)) return { type: 'coordinate' };
  if (tool === 'Skill') return { type: 'skill', name: textAt(input, 'skill')?.replace(/^\//, '') ?? '' };
  if (tool.startsWith('mcp__') || MCP_RESOURCES.test(tool)) return { type: 'mcp' };
  return hostedDocumentAction(tool, input) ?? shellOrUnknown(tool, isRecord(input) ? input : {});
}

function hostedDocumentAction(tool: string, input: unknown): Action | undefined {
  const hosted = HOSTED_DOCUMENTS.get(tool);
  if (!hosted) return undefined;
  const onlyReads = hosted.reads.test(textAt(input, hosted.field) ?? '');
  return onlyReads ? { type: 'lookup', kind: 'remote' } : { type: 'change-remote' };
}

function shellOrUnknown(tool: string, input: Record<string, unknown>): Action {
  const dialect = SHELLS.get(tool);
  if (dialect || typeof input.command === 'string') {
    return { type: 'shell', ...parsePayload(shellSchema, input), dialect: dialect ?? 'bash' };
  }
  // Without a command, Monitor only listens to a socket.
  return { type: tool === 'Monitor' ? 'coordinate' : 'unknown' };
}

function delegation(tool: string, input: unknown, isPlanning: boolean): Action {
  const agentType = textAt(input, 'subagent_type') ?? 'general-purpose';
  const prompt = textAt(input, 'prompt');
  if (!SUBAGENT_TOOLS.includes(tool)) return { type: 'delegate' };
  const onlyReads = READING_AGENTS.includes(agentType);
  if (!prompt || !(onlyReads || GENERAL_AGENTS.includes(agentType))) return { type: 'delegate', agentType };
  const request = [textAt(input, 'description'), prompt].filter(Boolean).join('\n\n');
  return {
    type: 'delegate',
    agentType,
    handover: { request, isReadOnly: onlyReads || isPlanning, model: textAt(input, 'model') },
  };
}

/** Whether Claude Code's own rules deny or ask about a subagent call, by its type or as in `Agent(model:opus)`. */
export function isRestricted({ action }: ToolCall, project: Project, env: Environment, input: unknown): boolean {
  const folders = [project.root, project.checkout, env.CLAUDE_PROJECT_DIR || project.checkout];
  const files = folders.flatMap((folder) => Object.values(settingsFiles(folder, env))).map(readSettings);
  const managed = managedSources(env).flatMap((source) => source.map(({ settings }) => settings));
  const texts = action.type === 'delegate' && action.agentType ? [action.agentType] : [];
  const covers = (rule: Rule): boolean =>
    coversTool(rule, { tools: SUBAGENT_TOOLS, texts }) ||
    (SUBAGENT_TOOLS.includes(rule.tool) && coversParameter(rule, input));
  return [...files, ...managed]
    .map(permissionsOf)
    .some(({ deny, ask }) => [...deny, ...ask].map(parseRule).some(covers));
}

function coversParameter({ pattern = '' }: Rule, input: unknown): boolean {
  const [name = '', wanted] = pattern.split(/:(.*)/s).map((part) => part.trim());
  const value = valueAt(input, name);
  return wanted !== undefined && value !== undefined && matchesWildcard(wanted, String(value).trim());
}
