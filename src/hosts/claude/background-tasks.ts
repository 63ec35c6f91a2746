import { textAt, valueAt } from '../../config/fields';
import type { Report } from '../shared/worker/types';
import type { StreamEvent } from './stream-events';

/** The commands and subagents that Claude Code runs in the background. It doesn't exit until all have ended. */
export class BackgroundTasks {
  /** Tool calls by id. `isAwaited` is false if the agent itself asked to run the call in the background. */
  private readonly calls = new Map<string, { command?: string; isAwaited: boolean }>();
  /** The command of each running task, by task id. A subagent or a workflow has no command. */
  private readonly running = new Map<string, string | undefined>();

  constructor(private readonly report: Report) {}

  /** The running commands. Empty while a subagent or a workflow runs, because its end will wake the agent. */
  get onlyCommands(): string[] {
    const tasks = [...this.running.values()];
    return tasks.every((command) => command !== undefined) ? tasks : [];
  }

  noteCall(id: string, tool: string, input: unknown): void {
    const isAwaited = tool !== 'Monitor' && !valueAt(input, 'run_in_background');
    this.calls.set(id, { command: textAt(input, 'command'), isAwaited });
  }

  start({ task_id = '', task_type, tool_use_id = '', description = '' }: StreamEvent<'system'>): void {
    const isCommand = task_type === 'local_bash';
    const { command = description, isAwaited = true } = this.calls.get(tool_use_id) ?? {};
    this.running.set(task_id, isCommand ? command : undefined);
    // A slow command that the host moved to the background keeps its call's timeout. A command that the agent put
    // there, such as a server, has none.
    if (isCommand && isAwaited) this.report({ type: 'tool-start', id: task_id, continues: tool_use_id });
  }

  end({ task_id = '' }: StreamEvent<'system'>): void {
    this.running.delete(task_id);
    this.report({ type: 'tool-end', id: task_id });
  }
}
