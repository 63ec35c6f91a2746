import { numberAt, sumOf, textAt, valueAt } from '../../config/fields';
import { AgentStream, TOKENS } from '../shared/worker/agent-stream';
import { LONGEST_WAIT_MS } from '../shared/worker/api-failure';
import type { AgentEnding, Report, StreamReader } from '../shared/worker/types';
import { opencodeCall } from './hook';

// OpenCode's retries cannot be configured and last for minutes, so we end it after this many.
const OWN_RETRIES = 1;
const REFUSAL = /rejected permission|specified a rule/;

/** Reads `opencode run --format json`, with the lines that hooks/opencode-worker.js adds. It has no final event. */
export class OpencodeStreamReader implements StreamReader {
  hasGivenUp = false;
  private readonly stream: AgentStream;
  private hasSteps = false;
  private lacksCost = false;

  constructor(report: Report) {
    this.stream = new AgentStream(report, opencodeCall);
  }

  read(line: Record<string, unknown>): boolean {
    const { type, part, error } = line;
    if (type === 'text') {
      this.stream.text = textAt(part, 'text') ?? '';
      this.stream.log(this.stream.text);
    }
    if (type === 'tool_use') this.readCall(part);
    if (type === 'step_finish' || type === 'subagent_step') this.readStep(part);
    if (type === 'retry') this.readRetry(line);
    if (type === 'error' && !this.hasGivenUp) {
      const message = textAt(error, 'data', 'message') ?? textAt(error, 'name') ?? 'OpenCode failed';
      const status = numberAt(error, 'data', 'statusCode');
      this.stream.failure = { message, status };
      if (status) this.stream.spend({ model_calls: 1 });
    }
    return true;
  }

  finish({ exitCode }: { exitCode?: number }): AgentEnding | undefined {
    if (this.stream.failure) return this.stream.ending(['cost_usd', ...TOKENS]);
    if (exitCode !== 0 || !this.hasSteps) return undefined;
    return this.stream.ending(this.lacksCost ? ['cost_usd'] : []);
  }

  private readCall(part: unknown): void {
    const id = textAt(part, 'id') ?? '';
    const [status, output, error] = ['status', 'output', 'error'].map((field) => textAt(part, 'state', field));
    this.stream.startCall(id, textAt(part, 'tool') ?? '', valueAt(part, 'state', 'input'));
    if (status === 'completed') this.stream.endCall(id, 'done', output);
    if (status === 'error') this.stream.endCall(id, REFUSAL.test(error ?? '') ? 'refused' : 'failed', error);
  }

  private readStep(part: unknown): void {
    const tokens = valueAt(part, 'tokens');
    const cost_usd = sumOf(part, 'cost');
    this.hasSteps = true;
    // OpenCode reports a cost of 0 for a model whose price it doesn't know.
    this.lacksCost ||= cost_usd === 0;
    this.stream.spend({
      model_calls: 1,
      cost_usd,
      input_tokens: sumOf(tokens, 'input') + sumOf(valueAt(tokens, 'cache'), 'read', 'write'),
      output_tokens: sumOf(tokens, 'output', 'reasoning'),
    });
  }

  private readRetry(retry: Record<string, unknown>): void {
    const message = `the model's API failed: ${textAt(retry, 'message')}`;
    this.stream.spend({ model_calls: 1 });
    this.stream.log(message);
    const retryAfterMs = Math.max(0, sumOf(retry, 'next') - Date.now());
    const isLong = retryAfterMs > LONGEST_WAIT_MS;
    if (sumOf(retry, 'attempt') <= OWN_RETRIES && !isLong) return;
    this.hasGivenUp = true;
    // OpenCode retries only temporary failures, so a message that names no cause means a rate limit or an overload.
    this.stream.failure = { message, retryAfterMs, otherwise: isLong ? 'rate_limited' : 'overloaded' };
  }
}
