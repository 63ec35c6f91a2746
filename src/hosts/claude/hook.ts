import * as z from 'zod/mini';
import type { Environment } from '../../config/folders';
import { isRecord } from '../../config/json-file';
import { UserError } from '../../errors';
import type { WorkerRole } from '../../shell/types';
import { looseText, parsePayload, typedSkillOf } from '../payload';
import type { Answer, Caller, HookAdapter, HookEvent } from '../types';
import { isOwnFile } from './own-files';
import { actionOf, isRestricted } from './tools';

const payloadSchema = z.object({
  hook_event_name: looseText,
  session_id: looseText,
  cwd: looseText,
  permission_mode: looseText,
  agent_id: looseText,
  agent_type: looseText,
  prompt: looseText,
  tool_use_id: looseText,
  tool_name: looseText,
  name: looseText,
});
type Payload = z.infer<typeof payloadSchema>;

const EVENT_NAMES: Record<HookEvent['type'], string> = {
  'tool-call': 'PreToolUse',
  'session-start': 'SessionStart',
  prompt: 'UserPromptSubmit',
};
export const HOOK_EVENTS = Object.values(EVENT_NAMES);

const MODES_THAT_ACCEPT_EDITS = ['acceptEdits', 'bypassPermissions'];

export const claudeHook: HookAdapter = { canAsk: true, suggest, parse, reply, isOwnFile, isRestricted };

function suggest(role: WorkerRole): string {
  return `Agent(subagent_type: "${role === 'explorer' ? 'Explore' : 'general-purpose'}") as ${role === 'general' ? 'a general worker' : `the ${role}`}`;
}

function parse(raw: Record<string, unknown>, env: Environment): HookEvent | undefined {
  if (isFromAnotherHost(raw, env)) return undefined;
  const payload = parsePayload(payloadSchema, raw);
  const caller = callerOf(payload, env);
  const { hook_event_name: event = EVENT_NAMES['tool-call'], prompt = '' } = payload;
  if (event === EVENT_NAMES['session-start']) return { ...caller, type: 'session-start' };
  // The end of a background task arrives as a prompt, though the person typed nothing.
  if (event === EVENT_NAMES.prompt && !prompt.startsWith('<task-notification>')) {
    return { ...caller, type: 'prompt', typedSkill: typedSkillOf(prompt) };
  }
  if (event !== EVENT_NAMES['tool-call']) return undefined;
  const tool = payload.tool_name ?? payload.name;
  if (!tool) throw new UserError('the payload has no tool_name');
  const input = raw.tool_input ?? raw.input;
  const call = { tool, action: actionOf(tool, input, payload.permission_mode === 'plan') };
  return { ...caller, type: 'tool-call', call, callId: payload.tool_use_id, input };
}

// Copilot and Cursor run Claude Code's hook files too. Copilot's variable is inherited by a Claude Code that it
// starts, so the payload has a say: Claude Code's always names a transcript or a call.
function isFromAnotherHost(raw: Record<string, unknown>, env: Environment): boolean {
  if ('cursor_version' in raw || 'conversation_id' in raw || 'sessionId' in raw) return true;
  const looksLikeClaude = 'transcript_path' in raw || ('tool_use_id' in raw && env.COPILOT_CLI !== '1');
  return !looksLikeClaude && (env.COPILOT_CLI === '1' || 'timestamp' in raw);
}

function callerOf(payload: Payload, env: Environment): Caller {
  const isUnattendedTerminal = env.CLAUDE_CODE_ENTRYPOINT === 'cli' && env.CLAUDE_CODE_SESSION_ATTENDED === '0';
  const isTmuxTeammate = payload.agent_type !== undefined && isUnattendedTerminal;
  return {
    sessionId: payload.session_id,
    cwd: payload.cwd,
    startFolder: env.CLAUDE_PROJECT_DIR,
    isSubagent: payload.agent_id !== undefined || isTmuxTeammate,
    agentType: payload.agent_type,
    acceptsEdits: MODES_THAT_ACCEPT_EDITS.includes(payload.permission_mode ?? ''),
  };
}

function reply({ outcome, message, notice, liftsTimeout }: Answer, event?: HookEvent): string {
  if (liftsTimeout && event?.type === 'tool-call' && isRecord(event.input) && event.input.timeout !== undefined) {
    // Without its own, the call gets the worker's default timeout, which is the run's deadline.
    const updatedInput = { ...event.input, timeout: undefined };
    return JSON.stringify({ hookSpecificOutput: { hookEventName: EVENT_NAMES[event.type], updatedInput } });
  }
  if (!message && !notice) return '';
  const said =
    outcome === 'deny' || outcome === 'ask'
      ? { permissionDecision: outcome, permissionDecisionReason: message }
      : { additionalContext: message };
  const hookSpecificOutput = message && event ? { hookEventName: EVENT_NAMES[event.type], ...said } : undefined;
  return JSON.stringify({ systemMessage: notice, hookSpecificOutput });
}
