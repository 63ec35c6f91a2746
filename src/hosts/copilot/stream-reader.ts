import { isRecord } from '../../common/files/json-file';
import { numberAt, sumOf, textAt, valueAt } from '../../config/fields';
import { readSettings } from '../shared/settings-file';
import { AgentStream, TOKENS } from '../shared/worker/agent-stream';
import type { AgentEnding, Report, StreamReader } from '../shared/worker/types';
import { BackgroundTasks } from './background-tasks';
import { copilotCall } from './hook';

// Copilot's retries cannot be configured, so we end it after this many failures. Renewing a token after a 401 needs
// them.
const MAX_FAILED_CALLS = 3;
const NO_CREDENTIALS = /No authentication information/;
const BY_A_HOOK = 'Denied by preToolUse hook';
const REPEATS = /_delta$|partial_result$/;

/** Reads `copilot --output-format json`. Token counts are only in a separate file, which Copilot writes as it exits. */
export class CopilotStreamReader implements StreamReader {
  hasGivenUp = false;
  private readonly stream: AgentStream;
  private readonly background = new BackgroundTasks();
  private failedCalls = 0;
  private hasAnswered = false;
  private isIdle = false;
  private exitCode?: number;

  constructor(
    report: Report,
    private readonly usageFile: string,
  ) {
    this.stream = new AgentStream(report, copilotCall);
  }

  get leftRunning(): string[] {
    return this.isIdle ? this.background.onlyCommands : [];
  }

  read(line: Record<string, unknown>): boolean {
    const { type, data, agentId } = line;
    const id = textAt(data, 'toolCallId') ?? '';
    if (type === 'model.call_start') this.stream.spend({ model_calls: 1 });
    if (type === 'assistant.message') this.stream.log(textAt(data, 'content'));
    if (type === 'tool.execution_start')
      this.stream.startCall(id, textAt(data, 'toolName') ?? '', valueAt(data, 'arguments'));
    if (type === 'tool.execution_complete') this.readToolResult(id, data);
    if (type === 'result') this.exitCode = numberAt(line, 'exitCode') ?? 0;
    this.background.read(type, data);
    if (!agentId && !this.hasGivenUp) this.readMainAgent(type, data);
    return !REPEATS.test(String(type));
  }

  finish({ stderr }: { stderr: string }): AgentEnding | undefined {
    if (this.exitCode) this.stream.failure ??= { message: `Copilot exited with ${this.exitCode}` };
    else if (NO_CREDENTIALS.test(stderr)) this.stream.failure = { message: stderr, status: 401 };
    else if (!this.hasGivenUp && !this.hasFinished) return undefined;
    const ending = this.stream.ending(this.spendTokens() ? [] : TOKENS);
    return { ...ending, refused: [...new Set(ending.refused.map(widenForCopilot))] };
  }

  private get hasFinished(): boolean {
    // A result alone proves nothing, because Copilot also prints one when it is stopped.
    return this.leftRunning.length > 0 || (this.exitCode !== undefined && this.hasAnswered);
  }

  private readMainAgent(type: unknown, data: unknown): void {
    if (type === 'assistant.idle') this.isIdle = true;
    if (type === 'model.call_start') {
      this.hasAnswered = false;
      this.isIdle = false;
    }
    if (type === 'assistant.message') {
      this.hasAnswered = [valueAt(data, 'toolRequests') ?? []].flat().length === 0;
      this.stream.text = textAt(data, 'content') ?? this.stream.text;
      this.stream.failure = undefined;
      this.failedCalls = 0;
    }
    if (type !== 'session.error' && type !== 'model.call_failure') return;
    const status = numberAt(data, 'statusCode');
    const cause = textAt(data, 'message') ?? textAt(data, 'errorMessage');
    this.stream.failure = {
      status,
      // Copilot retries a 429 unless the API asks for a long wait.
      isFinal: type === 'session.error' && this.failedCalls === 1,
      message: cause ?? (status ? `the model's API answered ${status}` : "no connection to the model's API"),
    };
    this.stream.log(this.stream.failure.message);
    if (type === 'model.call_failure') this.hasGivenUp = ++this.failedCalls >= MAX_FAILED_CALLS;
  }

  private readToolResult(id: string, data: unknown): void {
    const output = textAt(data, 'result', 'content') ?? textAt(data, 'error', 'message') ?? '';
    const failure = textAt(data, 'error', 'code') === 'denied' && !output.startsWith(BY_A_HOOK) ? 'refused' : 'failed';
    this.background.readResult(output, this.stream.commandOf(id));
    this.stream.endCall(id, valueAt(data, 'success') ? 'done' : failure, output);
  }

  private spendTokens(): boolean {
    const { modelMetrics } = readSettings(this.usageFile);
    for (const model of Object.values(Object(modelMetrics))) {
      const usage = valueAt(model, 'usage');
      this.stream.spend({ input_tokens: sumOf(usage, 'inputTokens'), output_tokens: sumOf(usage, 'outputTokens') });
    }
    return isRecord(modelMetrics);
  }
}

// Widens a suggested rule to what Copilot can match: a program's name or, for a few programs, a subcommand.
function widenForCopilot(rule: string): string {
  return rule.replace(/^Bash\(((?:git|gh|npm) [a-z][\w-]*|\S+?)(?: .*)?\)$/s, 'Bash($1:*)');
}
