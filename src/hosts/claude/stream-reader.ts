import { isRecord } from '../../config/json-file';
import { type Code, codeOfStatus } from '../../jobs/codes';
import { AgentStream } from '../agent-stream';
import type { AgentEnding, Report, StreamReader } from '../worker-types';
import { BackgroundTasks } from './background-tasks';
import { type Block, type Result, type StreamEvent, streamEvent } from './stream-events';
import { StreamMeter } from './stream-meter';
import { actionOf } from './tools';

// The host writes its own errors as a model's messages.
const SYNTHETIC_MODEL = '<synthetic>';
const HOOK_REFUSAL = /^PreToolUse:\S+ hook error/;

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
  private retryAfterMs?: number;

  constructor(report: Report) {
    this.background = new BackgroundTasks(report);
    this.stream = new AgentStream(report, (tool, input) => ({ tool, action: actionOf(tool, input) }));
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
    if (event?.type === 'result') this.readResult(event);
    if (event?.type === 'stream_event' && event.event.usage) {
      this.meter.finalOutput(event.api_message_id ?? '', event.event.usage.output_tokens);
    }
    return line.type !== 'stream_event';
  }

  finish(): AgentEnding | undefined {
    const { result } = this;
    // With work in the background, a result may be followed by more.
    if (!result || !this.meter.isSettled) return undefined;
    const code = codeOfResult(result);
    const text = result.result ?? result.errors.join('\n');
    return {
      ...this.stream.ending([]),
      code,
      message: code === 'ok' ? undefined : text || `Claude Code ended with ${result.terminal_reason}`,
      text: code === 'ok' ? text : '',
      structured: result.structured_output,
      retryAfterMs: this.retryAfterMs,
    };
  }

  private readAssistant({ message }: StreamEvent<'assistant'>): void {
    if (message.model !== SYNTHETIC_MODEL) this.meter.message(message.id, message.model, message.usage);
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

  private readResult(result: Result): void {
    this.result = result;
    this.isInTurn = false;
    this.meter.settle(result);
    if (result.api_error_status) this.stream.spend({ model_calls: 1 });
    for (const { tool_name, tool_use_id = '', tool_input } of result.permission_denials)
      this.stream.refuse(this.stream.looseCall(tool_name, tool_input), this.refusedByHook.has(tool_use_id));
  }
}

function codeOfResult({ is_error, terminal_reason = '', api_error, api_error_status }: Result): Code {
  if (!is_error && terminal_reason === 'completed') return 'ok';
  if (terminal_reason !== 'api_error') return TERMINAL_CODES[terminal_reason] ?? 'task_failed';
  if (api_error_status) return codeOfStatus(api_error_status);
  return api_error === 'no_credential' ? 'auth_failed' : 'network';
}
