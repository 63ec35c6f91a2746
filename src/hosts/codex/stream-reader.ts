import { sumOf, textAt, valueAt } from '../../config/fields';
import type { Action, ToolCall } from '../../policy/types';
import { AgentStream, TOKENS } from '../shared/worker/agent-stream';
import { LONGEST_WAIT_MS } from '../shared/worker/api-failure';
import type { AgentEnding, Report, StreamReader } from '../shared/worker/types';

// Codex limits its other retries, but waits for the network for ever.
const WAITS_FOR_NETWORK = /waiting for network/;
const MAX_WAITS = 2;
/** In `RUST_LOG`, makes Codex log its retries. Nothing else shows that it is waiting, perhaps for hours. */
export const RETRY_LOG = 'codex_core::responses_retry=warn';
const LOGGED_RETRY = /responses_retry.* delay=([\d.]+)s .*http_status_code=(\d+)/;

const CALLS = new Map<string, (item: unknown) => Action>([
  ['command_execution', (item) => ({ type: 'shell', command: textAt(item, 'command') ?? '', dialect: 'bash' })],
  [
    'file_change',
    (item) => ({
      type: 'edit',
      paths: [valueAt(item, 'changes')].flat().flatMap((each) => textAt(each, 'path') ?? []),
    }),
  ],
  ['mcp_tool_call', () => ({ type: 'mcp' })],
  ['web_search', () => ({ type: 'lookup', kind: 'remote' })],
  ['collab_tool_call', () => ({ type: 'delegate' })],
]);

/** Reads `codex exec --json`, which gives errors only as text and leaves out the usage of subagents. */
export class CodexStreamReader implements StreamReader {
  hasGivenUp = false;
  private readonly stream: AgentStream;
  private isComplete = false;
  private hadSubagents = false;
  private waits = 0;

  constructor(report: Report) {
    this.stream = new AgentStream(report, callOf);
  }

  get leftRunning(): string[] {
    return this.isComplete ? this.stream.openCommands() : [];
  }

  read({ type, item, usage, error, message }: Record<string, unknown>): boolean {
    if (type === 'item.started' || type === 'item.completed') this.readItem(item, type === 'item.completed');
    if (type === 'error') this.readError(String(message));
    if (type === 'turn.failed') this.stream.failure = { message: textAt(error, 'message') ?? 'the turn failed' };
    if (type === 'turn.completed') {
      this.isComplete = true;
      this.stream.spend({ input_tokens: sumOf(usage, 'input_tokens'), output_tokens: sumOf(usage, 'output_tokens') });
    }
    return true;
  }

  readDiagnostic(line: string): void {
    const [, seconds, status] = LOGGED_RETRY.exec(line) ?? [];
    const retryAfterMs = Number(seconds ?? 0) * 1000;
    if (retryAfterMs <= LONGEST_WAIT_MS) return;
    this.stream.failure = { message: `the model's API answered ${status}`, status: Number(status), retryAfterMs };
    this.hasGivenUp = true;
  }

  finish(): AgentEnding | undefined {
    if (!this.isComplete && !this.stream.failure) return undefined;
    return this.stream.ending(this.isComplete && !this.hadSubagents ? [] : TOKENS);
  }

  private readError(message: string): void {
    this.stream.log(message);
    if (!WAITS_FOR_NETWORK.test(message) || ++this.waits < MAX_WAITS) return;
    this.stream.failure = { message };
    this.hasGivenUp = true;
  }

  private readItem(item: unknown, isDone: boolean): void {
    const [id = '', type = '', status = 'completed'] = ['id', 'type', 'status'].map((field) => textAt(item, field));
    this.waits = 0;
    if (type === 'agent_message') this.stream.text = textAt(item, 'text') ?? '';
    if (!CALLS.has(type)) {
      this.stream.log(isDone ? (textAt(item, 'text') ?? textAt(item, 'message')) : undefined);
      return;
    }
    this.hadSubagents ||= type === 'collab_tool_call';
    const input = Object.fromEntries(
      ['command', 'changes', 'tool', 'arguments', 'query'].map((field) => [field, valueAt(item, field)]),
    );
    this.stream.startCall(id, type, input);
    const result = status === 'declined' ? 'refused' : 'failed';
    if (isDone) this.stream.endCall(id, status === 'completed' ? 'done' : result, textAt(item, 'aggregated_output'));
  }
}

function callOf(tool: string, input: unknown): ToolCall {
  return { tool, action: CALLS.get(tool)?.(input) ?? { type: 'unknown' } };
}
