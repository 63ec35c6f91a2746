import type { JSONPath } from 'jsonc-parser';
import { UserError } from '../../common/errors';
import { editJson } from '../../common/files/json-edit';
import { isRecord, parseJsonObject } from '../../common/files/json-file';
import { textAt } from '../../config/fields';
import { isOurCommand } from './our-command';
import type { Registration } from './types';

/** How long a host waits for the hook. */
export const TIMEOUT_SECONDS = 30;

interface Entry {
  event: string;
  group: number;
  index: number;
  command: string;
}

/** Edits the layout that several hosts share: `{hooks: {EVENT: [{hooks: [{type, command, timeout}]}]}}`. */
export function hookEntries(events: string[], timeout: number): Pick<Registration, 'add' | 'remove' | 'commands'> {
  return {
    remove: removeEntries,
    commands: (text, file) => [...new Set(ourEntries(text, file).map((entry) => entry.command))],
    add(text, file, command) {
      const present = ourEntries(text, file).map((entry) => `${entry.event} ${entry.command}`);
      if (String(present.sort()) === String(events.map((event) => `${event} ${command}`).sort())) return text;
      const group = hookGroup(command, timeout);
      return events.reduce((edited, event) => addGroup(edited, file, event, group), removeEntries(text, file));
    },
  };
}

/** Builds a worker's `hooks` setting: the person's own hooks, without any of ours, plus `command` on one event. */
export function withOnlyHook(
  hooks: unknown,
  event: string,
  command: string,
  timeout: number,
): Record<string, unknown[]> {
  const isTheirs = (handler: unknown): boolean => !isOurCommand(textAt(handler, 'command') ?? '');
  const theirGroup = (group: unknown): unknown[] => {
    const handlers = handlersOf(group).filter(isTheirs);
    return handlers.length > 0 ? [{ ...Object(group), hooks: handlers }] : [];
  };
  const theirs = Object.fromEntries(
    Object.entries(Object(hooks)).map(([name, groups]) => [name, listOf(groups).flatMap(theirGroup)]),
  );
  return { ...theirs, [event]: [...(theirs[event] ?? []), hookGroup(command, timeout)] };
}

function hookGroup(command: string, timeout: number): object {
  return { hooks: [{ type: 'command', command, timeout }] };
}

function addGroup(text: string, file: string, event: string, group: object): string {
  const groups = hooksOf(text, file)[event];
  if (groups === undefined) return editJson(text, ['hooks', event], [group]);
  if (!Array.isArray(groups)) throw new UserError(`${file}: hooks.${event} must be a list`);
  return editJson(text, ['hooks', event, groups.length], group);
}

function removeEntries(text: string, file: string): string {
  const [entry] = ourEntries(text, file);
  if (!entry) return text;
  return removeEntries(editJson(text, pathToRemove(hooksOf(text, file), entry), undefined), file);
}

// What to delete to remove an entry: the entry itself, or its group, its event or `hooks` if those would be left empty.
function pathToRemove(hooks: Record<string, unknown>, { event, group, index }: Entry): JSONPath {
  const groups = listOf(hooks[event]);
  if (handlersOf(groups[group]).length > 1) return ['hooks', event, group, 'hooks', index];
  if (groups.length > 1) return ['hooks', event, group];
  return Object.keys(hooks).length > 1 ? ['hooks', event] : ['hooks'];
}

function ourEntries(text: string, file: string): Entry[] {
  return Object.entries(hooksOf(text, file)).flatMap(([event, groups]) =>
    listOf(groups).flatMap((handlers, group) =>
      handlersOf(handlers).flatMap((handler, index) => {
        const command = isRecord(handler) ? String(handler.command) : '';
        return isOurCommand(command) ? [{ event, group, index, command }] : [];
      }),
    ),
  );
}

function hooksOf(text: string, file: string): Record<string, unknown> {
  const { hooks = {} } = parseJsonObject(text, file);
  if (!isRecord(hooks)) throw new UserError(`${file}: hooks must be an object`);
  return hooks;
}

function handlersOf(group: unknown): unknown[] {
  return isRecord(group) ? listOf(group.hooks) : [];
}

function listOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}
