import * as z from 'zod/mini';
import { UserError } from '../../common/errors';
import type { ToolCall } from '../../policy/types';
import { looseText, parsePayload, typedSkillOf } from './payload';
import type { Answer, Caller, HookEvent } from './types';

// Claude Code's protocol, which Codex, Copilot and Gemini follow with their own names and departures.

const FNV_OFFSET = 0x811c9dc5;
const FNV_PRIME = 0x01000193;

const payloadSchema = z.object({
  hook_event_name: looseText,
  session_id: looseText,
  cwd: looseText,
  agent_id: looseText,
  agent_type: looseText,
  prompt: looseText,
  tool_use_id: looseText,
  tool_name: looseText,
  name: looseText,
});

/** A host's name for each event that it sends. */
export type EventNames = Partial<Record<HookEvent['type'], string>>;

export const USUAL_EVENTS = {
  'tool-call': 'PreToolUse',
  'session-start': 'SessionStart',
  prompt: 'UserPromptSubmit',
} satisfies EventNames;

/** Reads a payload. One that names no event is a tool call. */
export function readEvent(
  raw: Record<string, unknown>,
  names: EventNames,
  callOf: (tool: string, input: unknown) => ToolCall,
): HookEvent | undefined {
  const payload = parsePayload(payloadSchema, raw);
  const { hook_event_name: event = names['tool-call'], agent_type: agentType } = payload;
  const isSubagent = payload.agent_id !== undefined;
  const caller: Caller = {
    sessionId: payload.session_id,
    cwd: payload.cwd,
    isSubagent,
    agentType,
    acceptsEdits: false,
  };
  if (event === names['session-start']) return { ...caller, type: 'session-start' };
  if (event === names.prompt) return { ...caller, type: 'prompt', typedSkill: typedSkillOf(payload.prompt ?? '') };
  if (event !== names['tool-call'] && event !== names['tool-done']) return undefined;
  const tool = payload.tool_name ?? payload.name;
  if (!tool) throw new UserError('the payload has no tool_name');
  const input = raw.tool_input ?? raw.input;
  const call = callOf(tool, input);
  if (event === names['tool-done']) return { ...caller, type: 'tool-done', call };
  return { ...caller, type: 'tool-call', call, callId: payload.tool_use_id, input };
}

/** A decision with its reason, or else context for the model. */
export function decisionFields({ outcome, message }: Answer): Record<string, string | undefined> {
  return outcome === 'deny' || outcome === 'ask'
    ? { permissionDecision: outcome, permissionDecisionReason: message }
    : { additionalContext: message };
}

/** The reply in `hookSpecificOutput`. It has no other key, as Codex would then run a denied call. */
export function usualReply(answer: Answer, event?: HookEvent, names: EventNames = USUAL_EVENTS): string {
  const { message, notice } = answer;
  if (!message && !notice) return '';
  const said = message && event ? { hookEventName: names[event.type], ...decisionFields(answer) } : undefined;
  return JSON.stringify({ systemMessage: notice, hookSpecificOutput: said });
}

/** An id for a call that has none: every hook that the host runs for the call gets the same time and input. */
export function stampedCallId(event: HookEvent | undefined, timestamp: unknown): HookEvent | undefined {
  const time = typeof timestamp === 'string' ? Date.parse(timestamp) : timestamp;
  if (event?.type !== 'tool-call' || !Number.isFinite(time)) return event;
  const text = JSON.stringify([event.sessionId, event.input]);
  // Loading node:crypto would cost more than the rest of the call.
  let hash = FNV_OFFSET;
  for (let index = 0; index < text.length; index++) hash = Math.imul(hash ^ text.charCodeAt(index), FNV_PRIME);
  return { ...event, callId: `${time}-${(hash >>> 0).toString(36)}` };
}
