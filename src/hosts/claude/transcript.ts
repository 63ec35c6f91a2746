import { UserError } from '../../common/errors';
import { isRecord } from '../../common/files/json-file';
import { readJsonLines } from '../../common/text/json-lines';
import { textAt } from '../../config/fields';
import type { ToolCall } from '../../policy/types';
import { claudeHook } from './hook';
import { claudeCall } from './tools';

/** Where and when a line was written. */
export interface Moment {
  sessionId?: string;
  cwd?: string;
  at: number;
}

/** One thing that happened in a transcript. */
export type TranscriptEntry =
  | { type: 'prompt'; moment: Moment; typedSkill?: string; acceptsEdits?: boolean }
  | { type: 'call'; moment: Moment; call: ToolCall; callId?: string }
  | { type: 'result'; callId: string; bytes: number }
  | { type: 'skipped'; why: 'subagent' | 'other' | 'unreadable' };

// Lines are not checked with zod, which would take an eighth of the time of a replay.
type Fields = Record<string, unknown>;

// Claude Code records these as user messages, but they are not prompts and it runs no hook for them.
const NOT_A_PROMPT = /^(?:<(?:local-command|bash)-\w+>|\[Request interrupted by user)/;
const TYPED_COMMAND = /^(?:<command-message>[^<]{0,200}<\/command-message>\s*)?<command-name>([^<]{1,200})</;
const OTHER: TranscriptEntry = { type: 'skipped', why: 'other' };

/** Streams the main agent's prompts, its calls and the sizes of their results. */
export function* readTranscript(file: string): Generator<TranscriptEntry> {
  let at = 0;
  for (const line of readJsonLines(file)) {
    if (!isRecord(line)) {
      yield { type: 'skipped', why: 'unreadable' };
    } else if (line.isSidechain === true || line.parent_tool_use_id) {
      yield { type: 'skipped', why: 'subagent' };
    } else {
      at = Date.parse(String(textAt(line.timestamp))) || at;
      yield* entriesOf(line, { sessionId: textAt(line.sessionId), cwd: textAt(line.cwd), at });
    }
  }
}

function entriesOf(line: Fields, moment: Moment): TranscriptEntry[] {
  if (!isRecord(line.message)) return [OTHER];
  const blocks = blocksOf(line.message.content);
  if (line.type === 'assistant') {
    return blocks.filter(({ type }) => type === 'tool_use').map((block) => callOf(block, moment));
  }
  if (line.type !== 'user') return [OTHER];
  const results = blocks.filter(({ type }) => type === 'tool_result');
  if (results.length === 0) return [promptOf(line, blocks, moment)];
  return results.map((block) => ({
    type: 'result',
    callId: textAt(block.tool_use_id) ?? '',
    bytes: sizeOf(block.content),
  }));
}

// A malformed call is skipped, because Claude Code rejects it before any hook runs.
function callOf({ id, name, input }: Fields, moment: Moment): TranscriptEntry {
  const tool = textAt(name);
  try {
    return tool ? { type: 'call', moment, call: claudeCall(tool, input), callId: textAt(id) } : OTHER;
  } catch (error) {
    if (error instanceof UserError) return OTHER;
    throw error;
  }
}

function promptOf(
  { isMeta, isCompactSummary, permissionMode }: Fields,
  blocks: Fields[],
  moment: Moment,
): TranscriptEntry {
  const text = textAt(blocks.find(({ type }) => type === 'text')?.text) ?? '';
  if (isMeta || isCompactSummary || NOT_A_PROMPT.test(text)) return OTHER;
  const prompt = TYPED_COMMAND.exec(text)?.[1] ?? text;
  const event = claudeHook.parse({ hook_event_name: 'UserPromptSubmit', prompt, permission_mode: permissionMode }, {});
  if (event?.type !== 'prompt') return OTHER;
  const acceptsEdits = permissionMode === undefined ? undefined : event.acceptsEdits;
  return { type: 'prompt', moment, typedSkill: event.typedSkill, acceptsEdits };
}

function blocksOf(content: unknown): Fields[] {
  if (typeof content === 'string') return [{ type: 'text', text: content }];
  return Array.isArray(content) ? content.filter(isRecord) : [];
}

// A result's size in bytes: text as UTF-8, and images and documents in the encoding that they are sent in.
function sizeOf(content: unknown): number {
  const texts = blocksOf(content).map(({ text, source }) => textAt(isRecord(source) ? source.data : text) ?? '');
  return texts.reduce((sum, text) => sum + Buffer.byteLength(text), 0);
}
