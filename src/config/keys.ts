import * as z from 'zod/mini';
import { UserError } from '../common/errors';
import { isRecord } from '../common/files/json-file';
import { oneLine } from '../common/text/plain';
import { LIMITS } from './limits';
import { settingsSchema } from './schema';

const MAX_SHOWN_ITEM = 80;

/** Each setting's schema, by its dotted key. */
export const SETTING_SCHEMAS: ReadonlyMap<string, z.core.$ZodType> = new Map(leaves(settingsSchema, ''));

/** Checks one value against its key's schema and gives it in its normal form. */
export function parseSetting(key: string, value: unknown): unknown {
  const result = z.safeParse(schemaOf(key), value);
  if (result.success) return result.data;
  throw new UserError(describeFault(key, value, result.error.issues[0]));
}

/** An error message that names the setting, or the item of its list, and says what is wrong. */
export function describeFault(key: string, value: unknown, issue: z.core.$ZodIssue | undefined): string {
  const index = issue?.path[0];
  if (!Array.isArray(value) || typeof index !== 'number') return `${key}: ${issue?.message}`;
  return `${key} item ${index + 1}, ${oneLine(JSON.stringify(value[index]), MAX_SHOWN_ITEM)}: ${issue?.message}`;
}

export function isListSetting(key: string): boolean {
  return z.safeParse(schemaOf(key), []).success;
}

/** Parses a value typed on a command line: as JSON, as plain text, or as a list with that single item. */
export function parseTypedSetting(key: string, typed: string): unknown {
  const schema = schemaOf(key);
  const asJson = jsonOrText(typed);
  const looksLikeList = typed.trimStart().startsWith('[');
  const readings = looksLikeList ? [asJson, typed] : [asJson, typed, [asJson], [typed]];
  const fitting = readings.find((reading) => z.safeParse(schema, reading).success);
  return parseSetting(key, fitting ?? (isListSetting(key) && !looksLikeList ? [typed] : asJson));
}

function jsonOrText(typed: string): unknown {
  try {
    return JSON.parse(typed);
  } catch {
    return typed;
  }
}

/** The schema of a setting. Throws if there is no such setting. */
export function schemaOf(key: string): z.core.$ZodType {
  const schema = SETTING_SCHEMAS.get(key);
  if (schema) return schema;
  throw new UserError(`there is no setting "${key}". The settings are: ${[...SETTING_SCHEMAS.keys()].join(', ')}`);
}

/** Whether `key` names a group of settings, such as `thresholds`. */
export function isGroup(key: string): boolean {
  return [...SETTING_SCHEMAS.keys()].some((leaf) => leaf.startsWith(`${key}.`));
}

/** Sets the value at a dotted key, and creates its group if that is missing. */
export function setValueAt(settings: Record<string, unknown>, key: string, value: unknown): void {
  const [first = key, second] = key.split('.');
  const group = settings[first];
  settings[first] = second === undefined ? value : { ...(isRecord(group) ? group : {}), [second]: value };
}

/** Whether the team's file, which may come with a clone, may set a key freely, only lower it, or not set it. */
export function teamTrust(key: string): 'full' | 'lower' | 'none' {
  if (LIMITS.has(key) || key === 'workers_by_depth') return 'lower';
  return isPolicyKey(key) ? 'full' : 'none';
}

/** Whether a key or a group belongs to the hook's policy, and so does not affect jobs. */
export function isPolicyKey(key: string): boolean {
  return /^(?:enabled|level|thresholds|rules)(?:\.|$)/.test(key);
}

function leaves(group: z.ZodMiniObject, prefix: string): [string, z.core.$ZodType][] {
  return Object.entries<z.core.$ZodType>(group.shape).flatMap(([name, schema]): [string, z.core.$ZodType][] =>
    schema instanceof z.ZodMiniPrefault && schema.def.innerType instanceof z.ZodMiniObject
      ? leaves(schema.def.innerType, `${prefix}${name}.`)
      : [[prefix + name, schema]],
  );
}
