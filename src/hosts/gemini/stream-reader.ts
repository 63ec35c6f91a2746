import { sumOf, textAt } from '../../config/fields';
import { AgentStream, TOKENS } from '../shared/worker/agent-stream';
import type { AgentEnding, Report, StreamReader } from '../shared/worker/types';
import { geminiCall } from './hook';

const REFUSALS = ['policy_violation', 'tool_not_registered'];
const IN_BACKGROUND = /^Command moved to background/;
const NO_CREDENTIALS = 41;
// Gemini exits with the HTTP status as its exit code, which the system cuts to one byte.
const BYTE = 256;
const STATUSES = [400, 401, 403, 404, 408, 429, 500, 502, 503, 504];

/** Reads `gemini --output-format stream-json`, which gives the text in pieces and the tokens at its end. */
export class GeminiStreamReader implements StreamReader {
  private readonly stream: AgentStream;
  private readonly backgroundCommands: string[] = [];
  private pieces = '';
  private hasResult = false;

  constructor(report: Report) {
    this.stream = new AgentStream(report, geminiCall);
  }

  /** Gemini stops its background commands as it exits, and never reports whether a command had already ended. */
  get leftRunning(): string[] {
    return this.hasResult ? this.backgroundCommands.map((command) => `${command} (unless it had ended)`) : [];
  }

  read(line: Record<string, unknown>): boolean {
    const { type, role, status, stats, error } = line;
    if (type === 'message' && role === 'assistant') this.pieces += textAt(line, 'content') ?? '';
    else this.endMessage();
    const id = textAt(line, 'tool_id') ?? '';
    if (type === 'tool_use') this.stream.startCall(id, textAt(line, 'tool_name') ?? '', line.parameters);
    if (type === 'tool_result') this.readToolResult(id, line);
    if (type === 'error') this.stream.log(textAt(line, 'message'));
    if (type === 'result') {
      this.hasResult = true;
      this.stream.spend({ input_tokens: sumOf(stats, 'input_tokens'), output_tokens: sumOf(stats, 'output_tokens') });
      if (status !== 'success') this.stream.failure = { message: textAt(error, 'message') ?? 'Gemini failed' };
    }
    return role !== 'user';
  }

  finish({ exitCode, stderr }: { exitCode?: number; stderr: string }): AgentEnding | undefined {
    this.endMessage();
    if (exitCode === NO_CREDENTIALS) this.stream.failure = { message: stderr, status: 401 };
    else if (!this.hasResult) return undefined;
    const { failure } = this.stream;
    if (failure) failure.status ??= STATUSES.find((status) => status % BYTE === exitCode);
    return this.stream.ending(this.hasResult ? [] : TOKENS);
  }

  private readToolResult(id: string, line: Record<string, unknown>): void {
    const command = this.stream.commandOf(id);
    if (command && IN_BACKGROUND.test(textAt(line, 'output') ?? '')) this.backgroundCommands.push(command);
    const failure = REFUSALS.includes(textAt(line, 'error', 'type') ?? '') ? 'refused' : 'failed';
    this.stream.endCall(
      id,
      line.status === 'success' ? 'done' : failure,
      textAt(line, 'output') ?? textAt(line, 'error', 'message'),
    );
  }

  private endMessage(): void {
    this.stream.log(this.pieces);
    this.stream.text = this.pieces || this.stream.text;
    this.pieces = '';
  }
}
