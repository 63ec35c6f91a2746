import { join } from 'node:path';
import { quote } from 'shlex';
import { isRecord } from '../../common/files/json-file';
import type { LocalSetup } from '../../contract/agent-work';
import type { AgentPlace } from '../shared/worker/types';

type Handler = Record<string, unknown>;

export const PROJECT_VARIABLE = /\$(?:CLAUDE_PROJECT_DIR\b|\{CLAUDE_PROJECT_DIR\})/g;

/** A copy of a settings file's `hooks`, with `change` applied to each handler that runs a command. */
export function mapHandlers(hooks: unknown, change: (handler: Handler) => Handler): unknown {
  if (Array.isArray(hooks)) return hooks.map((each) => mapHandlers(each, change));
  if (!isRecord(hooks)) return hooks;
  if (typeof hooks.command === 'string') return change(hooks);
  return Object.fromEntries(Object.entries(hooks).map(([key, value]) => [key, mapHandlers(value, change)]));
}

/** Merges the hooks of the person's untracked settings files. Each runs in the workspace's copy of its folder. */
export function localHooks(sets: LocalSetup['hooks'] = [], { top, cwd }: AgentPlace): Record<string, unknown[]> {
  const byEvent = new Map<string, unknown[]>();
  for (const { prefix, hooks } of sets) {
    const folder = join(top, prefix);
    const placed = folder === cwd ? hooks : mapHandlers(hooks, (handler) => runningIn(folder, handler));
    for (const [event, groups] of Object.entries(Object(placed)))
      byEvent.set(event, [byEvent.get(event) ?? [], groups].flat());
  }
  return Object.fromEntries(byEvent);
}

function runningIn(folder: string, handler: Handler): Handler {
  const { command, args } = handler;
  if (!Array.isArray(args)) return { ...handler, command: `cd ${quote(folder)}; CLAUDE_PROJECT_DIR=$PWD\n${command}` };
  // With `args`, no shell runs the command, so the variable is replaced here.
  const place = (word: unknown): string => String(word).replace(PROJECT_VARIABLE, () => folder);
  return { ...handler, command: place(command), args: args.map(place) };
}
