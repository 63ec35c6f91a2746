import type { Environment } from '../../common/environment';
import { isRecord } from '../../common/files/json-file';
import { textAt } from '../../config/fields';
import { readEvent, USUAL_EVENTS, usualReply } from '../shared/hook-protocol';
import { asRole } from '../shared/tool-table';
import type { Answer, HookAdapter, HookEvent } from '../shared/types';
import { isOwnFile } from './own-files';
import { isRestricted } from './subagent-rules';
import { claudeCall } from './tools';

const MODES_THAT_ACCEPT_EDITS = ['acceptEdits', 'bypassPermissions'];

export const claudeHook: HookAdapter = {
  canAsk: true,
  suggest: (role) => asRole(`Agent(subagent_type: "${role === 'explorer' ? 'Explore' : 'general-purpose'}")`, role),
  actualHost,
  parse,
  reply,
  isOwnFile,
  isRestricted,
};

// A Claude Code that Copilot starts inherits COPILOT_CLI, so the variable alone cannot decide. Claude Code's payloads
// always name a transcript or a tool call.
function actualHost(raw: Record<string, unknown>, env: Environment): 'copilot' | undefined {
  const looksLikeClaude = 'transcript_path' in raw || ('tool_use_id' in raw && env.COPILOT_CLI !== '1');
  const isCopilot = 'sessionId' in raw || (!looksLikeClaude && (env.COPILOT_CLI === '1' || 'timestamp' in raw));
  return isCopilot && !isFromCursor(raw) ? 'copilot' : undefined;
}

// Cursor runs Claude Code's hook files too. Its calls are not judged, because any of them may be a subagent's.
function isFromCursor(raw: Record<string, unknown>): boolean {
  return 'cursor_version' in raw || 'conversation_id' in raw;
}

function parse(raw: Record<string, unknown>, env: Environment): HookEvent | undefined {
  if (isFromCursor(raw)) return undefined;
  const mode = textAt(raw, 'permission_mode') ?? '';
  const event = readEvent(raw, USUAL_EVENTS, (tool, input) => claudeCall(tool, input, mode === 'plan'));
  // The end of a background task arrives as a prompt, though the person typed nothing.
  if (!event || (event.type === 'prompt' && textAt(raw, 'prompt')?.startsWith('<task-notification>'))) return undefined;
  const isUnattendedTerminal = env.CLAUDE_CODE_ENTRYPOINT === 'cli' && env.CLAUDE_CODE_SESSION_ATTENDED === '0';
  const isTmuxTeammate = event.agentType !== undefined && isUnattendedTerminal;
  return {
    ...event,
    startFolder: env.CLAUDE_PROJECT_DIR,
    isSubagent: event.isSubagent || isTmuxTeammate,
    acceptsEdits: MODES_THAT_ACCEPT_EDITS.includes(mode),
  };
}

function reply(answer: Answer, event?: HookEvent): string {
  if (
    answer.liftsTimeout &&
    event?.type === 'tool-call' &&
    isRecord(event.input) &&
    event.input.timeout !== undefined
  ) {
    // Without a timeout of its own, the call gets the worker's default, which lasts until the run's deadline.
    const updatedInput = { ...event.input, timeout: undefined };
    return JSON.stringify({ hookSpecificOutput: { hookEventName: USUAL_EVENTS[event.type], updatedInput } });
  }
  return usualReply(answer, event);
}
