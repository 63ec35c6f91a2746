import * as z from 'zod/mini';
import { isRecord, readJsonObject } from '../common/files/json-file';
import { describeFault, isGroup, isListSetting, SETTING_SCHEMAS } from './keys';

/** What one settings file holds, by dotted key. */
export interface Entries {
  values: Map<string, unknown>;
  unknownKeys: string[];
  /** The entries that were left out of `values`, each with its key and what is wrong. */
  invalid: { key: string; fault: string }[];
}

const QUOTED_SCALAR = /^\s*(?:true|false|-?(?:0|[1-9]\d*)(?:\.\d+)?)\s*$/;

/** Reads a settings file, and leaves out only its invalid entries. Throws if the file is not a JSON object. */
export function readEntries(file: string): Entries {
  const { $schema: _editorHint, ...content } = readJsonObject(file);
  const entries: Entries = { values: new Map(), unknownKeys: [], invalid: [] };
  for (const [key, value] of flatten(content)) {
    const schema = SETTING_SCHEMAS.get(key);
    if (schema) addEntry(entries, key, schema, isListSetting(key) && typeof value === 'string' ? [value] : value);
    else if (isGroup(key)) entries.invalid.push({ key, fault: `${key}: expected an object` });
    else entries.unknownKeys.push(key);
  }
  return entries;
}

function flatten(content: Record<string, unknown>): [string, unknown][] {
  return Object.entries(content).flatMap(([name, value]): [string, unknown][] =>
    isGroup(name) && isRecord(value)
      ? Object.entries(value).map(([inner, leaf]) => [`${name}.${inner}`, leaf])
      : [[name, value]],
  );
}

function addEntry({ values, invalid }: Entries, key: string, schema: z.core.$ZodType, value: unknown): void {
  const asWritten = z.safeParse(schema, value);
  const result = asWritten.success ? asWritten : z.safeParse(schema, unquoted(value));
  if (result.success) return void values.set(key, result.data);
  const { issues } = result.error;
  invalid.push(...issues.map((issue) => ({ key, fault: describeFault(key, value, issue) })));
  // Keep the valid items of a list of rules. That is wrong for `workers_by_depth`, where an item's position is its
  // depth.
  if (!Array.isArray(value) || key === 'workers_by_depth') return;
  const badItems = new Set(issues.map((issue) => issue.path[0]));
  const goodItems = value.filter((_, index) => !badItems.has(index));
  const rest = z.safeParse(schema, goodItems);
  if (rest.success) values.set(key, rest.data);
}

/** Reads `"4"` as 4 and `"true"` as true. */
function unquoted(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(unquoted);
  return typeof value === 'string' && QUOTED_SCALAR.test(value) ? JSON.parse(value.trim()) : value;
}
