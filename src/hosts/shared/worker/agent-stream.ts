import type { Amounts, Measure } from '../../../contract/usage';
import { OUT_OF_REACH } from '../../../contract/wording';
import type { ToolCall } from '../../../policy/types';
import { orElse } from '../or-else';
import { type ApiFailure, endingOfFailure } from './api-failure';
import { mayChangeFiles, rulesForCall } from './refusals';
import type { AgentEnding, Report } from './types';

const MAX_SHOWN = 4000;

export const TOKENS: Measure[] = ['input_tokens', 'output_tokens'];

/** What all hosts' stream readers share: it tracks an agent's tool calls, and reports usage and log lines. */
export class AgentStream {
  /** The agent's last message. */
  text = '';
  /** The latest failure of the model's API. A reader clears it if the host recovers. */
  failure?: ApiFailure;
  private readonly openCalls = new Map<string, ToolCall>();
  private readonly refused = new Set<string>();
  private madeChanges = false;

  constructor(
    private readonly report: Report,
    private readonly callOf: (tool: string, input: unknown) => ToolCall,
  ) {}

  log(text: string | undefined): void {
    if (text) this.report({ type: 'log', text: `${text}\n` });
  }

  spend(amounts: Amounts): void {
    this.report({ type: 'usage', amounts });
  }

  /** Records that a tool call has started. A repeated id is ignored. */
  startCall(id: string, tool: string, input: unknown): void {
    if (this.openCalls.has(id)) return;
    const call = this.callOrUnknown(tool, input);
    this.openCalls.set(id, call);
    this.log(`> ${tool} ${shortened(JSON.stringify(input ?? {}))}`);
    // `tool-start` starts the tool timeout. Running or waiting for a subagent is exempt, as it may take the whole
    // task's time.
    if (call.action.type !== 'delegate' && call.action.type !== 'coordinate') this.report({ type: 'tool-start', id });
  }

  endCall(id: string, result: 'done' | 'failed' | 'refused', output = ''): void {
    const call = this.openCalls.get(id);
    this.openCalls.delete(id);
    if (call && result === 'done') this.madeChanges ||= mayChangeFiles(call.action);
    if (call?.action.type === 'edit' && result === 'done') this.report({ type: 'edited', paths: call.action.paths });
    // An unknown tool is one that the model made up, so no rule could have allowed it.
    if (call && result === 'refused' && call.action.type !== 'unknown') this.refuse(call);
    this.log(`${result === 'done' ? '<' : '!'} ${shortened(output).trimEnd()}`);
    this.report({ type: 'tool-used', id });
    this.report({ type: 'tool-end', id });
  }

  /** The command of a shell call that is under way. */
  commandOf(id: string): string | undefined {
    const action = this.openCalls.get(id)?.action;
    return action?.type === 'shell' ? action.command : undefined;
  }

  /** The commands of all shell calls that are under way. */
  openCommands(): string[] {
    return [...this.openCalls.keys()].flatMap((id) => this.commandOf(id) ?? []);
  }

  /** Records the rules that would have allowed a refused call. If a hook refused it, they are marked as of no help. */
  refuse(call: ToolCall, isByHook = false): void {
    for (const rule of rulesForCall(call)) this.refused.add(isByHook ? rule + OUT_OF_REACH : rule);
  }

  /** How the attempt ended. `unknown` lists the usage that the host did not report. */
  ending(unknown: Measure[]): AgentEnding {
    const { failure, madeChanges } = this;
    const facts = { unknown, refused: [...this.refused], madeChanges };
    if (!failure) return { code: 'ok', text: this.text, ...facts };
    return { ...endingOfFailure(failure), text: '', ...facts };
  }

  /** Like `callOf`, but a call with malformed input, which a model may send, counts as unknown. */
  callOrUnknown(tool: string, input: unknown): ToolCall {
    return orElse(() => this.callOf(tool, input), { tool, action: { type: 'unknown' } });
  }
}

// Cuts at the end of a word or line, because half a secret would not be recognised and masked.
function shortened(text: string): string {
  if (text.length <= MAX_SHOWN) return text;
  const start = text.slice(0, MAX_SHOWN);
  return `${start.slice(0, Math.max(start.lastIndexOf(' '), start.lastIndexOf('\n'), 0))} …`;
}
