import * as z from 'zod/mini';
import { isRecord } from '../../common/files/json-file';
import { textAt } from '../../config/fields';
import { RULE_TOOLS } from '../../policy/rules';
import type { LookupKind, ShellDialect, SubagentRole } from '../../policy/shell/model/types';
import type { Action, ToolCall } from '../../policy/types';
import { parsePayload } from './payload';

/** One of a host's tools. `actionOf` says what a call does, and `ruleName` is the tool's name in our rules. */
export interface Tool {
  ruleName?: string;
  actionOf(input: unknown): Action;
}

/** A host's tools by name. A key may list several names, separated by spaces. */
export type ToolTable = Record<string, Tool>;

const MAX_NAME_WORDS = 16;
const commandSchema = z.object({ command: z.string() });
const PATCH_HEADER = /^[ \t]*\*\*\* (?:(?:Add|Update|Delete) File|Move to):(.*)/gm;

export const COORDINATES: Tool = { actionOf: () => ({ type: 'coordinate' }) };
export const DELEGATES: Tool = { actionOf: () => ({ type: 'delegate' }) };
export const USES_MCP: Tool = { actionOf: () => ({ type: 'mcp' }) };

/** A tool that runs the shell line in its `command` field. */
export function shell(dialect: ShellDialect = 'bash'): Tool {
  return { actionOf: (input) => ({ type: 'shell', ...parsePayload(commandSchema, input), dialect }) };
}

/** A tool that only reads. `field` holds the path or, for a remote lookup, the URL. */
export function lookup(ruleName: string, kind: LookupKind, field = 'path'): Tool {
  const target = kind === 'remote' ? 'url' : 'path';
  return { ruleName, actionOf: (input) => ({ type: 'lookup', kind, [target]: textAt(input, field) }) };
}

/** A tool that changes one file. The first of `fields` that is present holds the path. */
export function edit(ruleName: string, ...fields: string[]): Tool {
  const pathsIn = (input: unknown): string[] => fields.flatMap((field) => textAt(input, field) ?? []).slice(0, 1);
  return { ruleName, actionOf: (input) => ({ type: 'edit', paths: pathsIn(input) }) };
}

/** A tool that applies a patch, which is in `field` or is the whole input. */
export function patch(field: string): Tool {
  return { actionOf: (input) => editOfPatch(typeof input === 'string' ? input : (textAt(input, field) ?? '')) };
}

/** The edit that an `apply_patch` text makes, with every file that it adds, changes, deletes or moves to. */
export function editOfPatch(text: string): Action {
  return { type: 'edit', paths: [...text.matchAll(PATCH_HEADER)].map(([, path = '']) => path.trim()) };
}

/** A tool that loads the skill named in `field`. */
export function skill(field: string): Tool {
  return { actionOf: (input) => ({ type: 'skill', name: textAt(input, field)?.replace(/^\//, '') ?? '' }) };
}

/** The input fields of a host's subagent tool, and the built-in agent types that a job can replace. */
export interface Subagents {
  typeField: string;
  requestFields: string[];
  modelField?: string;
  /** The general-purpose agent types. The first is the default. */
  general: string[];
  /** The agent types that only read. */
  reading: string[];
  /** Whether a call needs what only the host's own subagent has, such as the conversation so far. */
  staysNative?(input: unknown): boolean;
}

/** A tool that starts a subagent. Its action has a `handover` if a job could do the work instead. */
export function subagent({ typeField, requestFields, modelField, general, reading, staysNative }: Subagents): Tool {
  return {
    ruleName: 'Agent',
    actionOf(input) {
      const agentType = textAt(input, typeField) ?? general[0] ?? '';
      const request = requestFields.flatMap((field) => textAt(input, field) ?? []).join('\n\n');
      const isReadOnly = reading.includes(agentType);
      const canHandOver = request !== '' && (isReadOnly || general.includes(agentType)) && !staysNative?.(input);
      const model = modelField && textAt(input, modelField);
      return { type: 'delegate', agentType, handover: canHandOver ? { request, isReadOnly, model } : undefined };
    },
  };
}

/** Finds a call's tool in the table. An unlisted tool gives `otherwise`, or is a shell if it takes a `command`. */
export function callOf(table: ToolTable, tool: string, input: unknown, otherwise?: ToolCall): ToolCall {
  const found = Object.entries(table).find(([names]) => names.split(/\s+/).includes(tool))?.[1];
  if (found) return { tool, action: found.actionOf(input), ruleNames: found.ruleName ? [found.ruleName] : [] };
  if (otherwise) return otherwise;
  const hasCommand = isRecord(input) && typeof input.command === 'string';
  return { tool, action: hasCommand ? shell().actionOf(input) : { type: 'unknown' } };
}

/** An MCP call, if `name` is a server and a tool joined by `separator`. Each possible split becomes a rule name. */
export function mcpCall(tool: string, separator: string, name = tool): ToolCall | undefined {
  const words = name.split(separator, MAX_NAME_WORDS);
  const ruleNames = words.slice(1).map((_, index) => {
    const server = words.slice(0, index + 1).join(separator);
    return `${RULE_TOOLS.mcp}${server}__${name.slice(server.length + separator.length)}`;
  });
  return ruleNames.length > 0 ? { tool, action: { type: 'mcp' }, ruleNames } : undefined;
}

/** Words a suggestion to delegate: the host's subagent call, and the role that the subagent should take. */
export function asRole(call: string, role: SubagentRole): string {
  return `${call} as ${role === 'general' ? 'a general worker' : `the ${role}`}`;
}
