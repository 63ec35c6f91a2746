import { isRecord } from '../../common/files/json-file';
import type { Code } from '../../contract/codes';
import { AgentStream } from '../shared/worker/agent-stream';
import type { ApiFailure } from '../shared/worker/api-failure';
import type { AgentEnding, Report, StreamReader } from '../shared/worker/types';
import { BackgroundTasks } from './background-tasks';
import { type Block, type Result, type StreamEvent, streamEvent } from './stream-events';
import { StreamMeter } from './stream-meter';
import { claudeCall } from './tools';

// Claude Code writes its own errors as messages from a model of this name.
const SYNTHETIC_MODEL = '<synthetic>';
const HOOK_REFUSAL = /^PreToolUse:\S+ hook error/;
// The statuses to assume when no request was made, or when none was answered.
const UNAUTHORIZED = 401;
const REQUEST_TIMEOUT = 408;

const TERMINAL_CODES: Record<string, Code> = {
  budget_exhausted: 'budget_exhausted',
  structured_output_retry_exhausted: 'invalid_output',
  aborted_tools: 'worker_lost',
  aborted_streaming: 'worker_lost',
};

/** Reads `claude -p --output-format stream-json`. Neither its exit code nor its `subtype` tells how a run ended. */
export class ClaudeStreamReader implements StreamReader {
  private readonly meter: StreamMeter;
  private readonly stream: AgentStream;
  private readonly background: BackgroundTasks;
  private readonly refusedByHook = new Set<string>();
  private isInTurn = true;
  private result?: Result;
  /** The delay of the host's own retry, until a call succeeds. */
  private retryAfterMs?: number;
  /** When the subscription's usage limit resets, if it has been reached. */
  private resetsAt?: number;

  constructor(report: Report) {
    this.background = new BackgroundTasks(report);
    this.stream = new AgentStream(report, claudeCall);
    this.meter = new StreamMeter((amounts) => this.stream.spend(amounts));
  }

  get leftRunning(): string[] {
    return !this.isInTurn && this.meter.isSettled ? this.background.onlyCommands : [];
  }

  read(line: Record<string, unknown>): boolean {
    const { data: event } = streamEvent.safeParse(line);
    if (event?.type === 'assistant') this.readAssistant(event);
    if (event?.type === 'user') for (const block of event.message.content) this.readToolResult(block);
    if (event?.type === 'system') this.readSystem(event);
    if (event?.type === 'rate_limit_event') this.readLimit(event);
    if (event?.type === 'result') this.readResult(event);
    if (event?.type === 'stream_event' && event.event.usage) {
      this.meter.finalUsage(event.api_message_id ?? '', event.event.usage);
    }
    return line.type !== 'stream_event';
  }

  finish(): AgentEnding | undefined {
    const { result } = this;
    // With work in the background, a result may be followed by more.
    if (!result || !this.meter.isSettled) return undefined;
    const text = result.result ?? result.errors.join('\n');
    const { is_error, terminal_reason = '' } = result;
    const message = text || `Claude Code ended with ${terminal_reason}`;
    if (terminal_reason === 'api_error') {
      this.stream.failure = this.failureOf(result, message);
      return this.stream.ending([]);
    }
    const ending = { ...this.stream.ending([]), structured: result.structured_output };
    if (!is_error && terminal_reason === 'completed') return { ...ending, text };
    return { ...ending, code: TERMINAL_CODES[terminal_reason] ?? 'task_failed', message };
  }

  private failureOf({ api_error, api_error_status }: Result, message: string): ApiFailure {
    return {
      message,
      status: api_error_status ?? (api_error === 'no_credential' ? UNAUTHORIZED : REQUEST_TIMEOUT),
      retryAfterMs:
        api_error === 'usage_limit_reached' && this.resetsAt ? this.resetsAt - Date.now() : this.retryAfterMs,
      // Claude Code retries a 429 unless a subscription's limit is reached or the API asks for a wait of over a minute.
      isFinal: this.retryAfterMs === undefined,
    };
  }

  private readAssistant({ message }: StreamEvent<'assistant'>): void {
    if (message.model !== SYNTHETIC_MODEL) {
      this.meter.message(message.id, message.model, message.usage);
      this.retryAfterMs = undefined;
    }
    for (const { type, text, id, name, input } of message.content) {
      this.stream.log(text);
      if (type !== 'tool_use' || !id || !name) continue;
      this.stream.startCall(id, name, input);
      this.background.noteCall(id, name, input);
    }
  }

  private readToolResult({ tool_use_id: id, is_error, content }: Block): void {
    if (!id) return;
    const texts = [content].flat().map((part) => (isRecord(part) ? part.text : part));
    if (is_error && HOOK_REFUSAL.test(String(texts[0]))) this.refusedByHook.add(id);
    this.stream.endCall(id, is_error ? 'failed' : 'done', texts.join('\n'));
  }

  private readSystem(event: StreamEvent<'system'>): void {
    const { subtype } = event;
    if (subtype === 'api_retry') {
      this.retryAfterMs = event.retry_delay_ms;
      this.stream.spend({ model_calls: 1 });
      this.stream.log(`The model's API failed (${event.error}); Claude Code tries again.`);
    }
    if (subtype === 'init') this.isInTurn = true;
    if (subtype === 'task_started') this.background.start(event);
    if (subtype === 'task_notification') this.background.end(event);
  }

  private readLimit({ rate_limit_info: { status, resetsAt } }: StreamEvent<'rate_limit_event'>): void {
    this.resetsAt = status === 'rejected' && resetsAt ? resetsAt * 1000 : undefined;
  }

  private readResult(result: Result): void {
    this.result = result;
    this.isInTurn = false;
    this.meter.settle(result);
    if (result.api_error_status) this.stream.spend({ model_calls: 1 });
    for (const { tool_name, tool_use_id = '', tool_input } of result.permission_denials)
      this.stream.refuse(this.stream.callOrUnknown(tool_name, tool_input), this.refusedByHook.has(tool_use_id));
  }
}
