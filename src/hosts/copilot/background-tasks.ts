import { textAt } from '../../config/fields';

const STARTED = /^<command started in background with shellId: (.+?)>/;
const STILL_RUNNING = /<command with shellId: (.+?) is still running/;
const ENDED = /<shellId: (.+?) completed|<command with id: (.+?) stopped>/;

/** The commands and subagents that Copilot runs beside its agent. It doesn't exit while there are any. */
export class BackgroundTasks {
  /** By shell, the commands that the agent itself started in the background. */
  private readonly commands = new Map<string, string>();
  /** Subagents, and the shells of slow commands. Copilot tells its agent to end its turn in order to wait for these. */
  private readonly awaited = new Set<string>();

  /** The running commands, unless the agent is waiting for something. */
  get onlyCommands(): string[] {
    return this.awaited.size > 0 ? [] : [...this.commands.values()];
  }

  read(type: unknown, data: unknown): void {
    const call = textAt(data, 'toolCallId') ?? '';
    if (type === 'subagent.started') this.awaited.add(call);
    if (type === 'subagent.completed' || type === 'subagent.failed') this.awaited.delete(call);
    if (type === 'system.notification') this.end(textAt(data, 'kind', 'shellId'));
  }

  /** Takes a tool's result, with the command if the call ran one. Only its words name the shell. */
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
