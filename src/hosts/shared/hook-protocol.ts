import * as z from 'zod/mini';
import { UserError } from '../../common/errors';
import type { ToolCall } from '../../policy/types';
import { looseText, parsePayload, typedSkillOf } from './payload';
import type { Answer, Caller, HookEvent } from './types';

// Claude Code's hook protocol. The other hosts follow it with their own event names and small differences.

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

/** Claude Code's event names, which Codex and Copilot use too. */
export const USUAL_EVENTS = {
  'tool-call': 'PreToolUse',
  'session-start': 'SessionStart',
  prompt: 'UserPromptSubmit',
} satisfies EventNames;

/** Reads a payload. A payload that names no event is taken as a tool call. */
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

/** The reply's fields: a decision with its reason for `deny` and `ask`, and otherwise context for the model. */
export function decisionFields({ outcome, message }: Answer): Record<string, string | undefined> {
  return outcome === 'deny' || outcome === 'ask'
    ? { permissionDecision: outcome, permissionDecisionReason: message }
    : { additionalContext: message };
}

/** A reply in Claude Code's format. Add no other keys, or Codex would ignore a denial and run the call. */
export function usualReply(answer: Answer, event?: HookEvent, names: EventNames = USUAL_EVENTS): string {
  const { message, notice } = answer;
  if (!message && !notice) return '';
  const said = message && event ? { hookEventName: names[event.type], ...decisionFields(answer) } : undefined;
  return JSON.stringify({ systemMessage: notice, hookSpecificOutput: said });
}

/** For hosts that send no call id: derives an id from the time and input, which every delivery of the call shares. */
export function withDerivedCallId(event: HookEvent | undefined, timestamp: unknown): HookEvent | undefined {
  const time = typeof timestamp === 'string' ? Date.parse(timestamp) : timestamp;
  if (event?.type !== 'tool-call' || !Number.isFinite(time)) return event;
  const text = JSON.stringify([event.sessionId, event.input]);
  // An FNV-1a hash, because loading node:crypto would take longer than the rest of the call.
  let hash = FNV_OFFSET;
  for (let index = 0; index < text.length; index++) hash = Math.imul(hash ^ text.charCodeAt(index), FNV_PRIME);
  return { ...event, callId: `${time}-${(hash >>> 0).toString(36)}` };
}
