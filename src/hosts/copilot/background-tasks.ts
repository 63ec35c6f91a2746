import { textAt } from '../../config/fields';

const STARTED = /^<command started in background with shellId: (.+?)>/;
const STILL_RUNNING = /<command with shellId: (.+?) is still running/;
const ENDED = /<shellId: (.+?) completed|<command with id: (.+?) stopped>/;

/** The commands and subagents that Copilot runs in the background. Copilot doesn't exit while any is running. */
export class BackgroundTasks {
  /** The commands that the agent itself started in the background, by shell id. */
  private readonly commands = new Map<string, string>();
  /** The ids of subagents and of slow commands' shells. Copilot's agent waits for these by ending its turn. */
  private readonly awaited = new Set<string>();

  /** The running commands. Empty while the agent is waiting for a subagent or a slow command. */
  get onlyCommands(): string[] {
    return this.awaited.size > 0 ? [] : [...this.commands.values()];
  }

  read(type: unknown, data: unknown): void {
    const call = textAt(data, 'toolCallId') ?? '';
    if (type === 'subagent.started') this.awaited.add(call);
    if (type === 'subagent.completed' || type === 'subagent.failed') this.awaited.delete(call);
    if (type === 'system.notification') this.end(textAt(data, 'kind', 'shellId'));
  }

  /** Reads a tool's result, with the command if the call ran one. The shell's id appears only in the result's text. */
  readResult(output: string, command?: string): void {
    const [, started] = STARTED.exec(output) ?? [];
    const [, slow] = STILL_RUNNING.exec(output) ?? [];
    const [, completed, stopped] = ENDED.exec(output) ?? [];
    if (command && started) this.commands.set(started, command);
    if (command && slow && !this.commands.has(slow)) this.awaited.add(slow);
    this.end(completed ?? stopped);
  }

  private end(shell = ''): void {
    this.commands.delete(shell);
    this.awaited.delete(shell);
  }
}
