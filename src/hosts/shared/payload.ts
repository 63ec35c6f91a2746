import * as z from 'zod/mini';
import { UserError } from '../../common/errors';
import { isRecord } from '../../common/files/json-file';

/** A field that a decision can do without: missing, empty or of another type, it is `undefined`. */
export const looseText = z.catch(z.optional(z.string().check(z.minLength(1))), undefined);

/** Checks a payload, or a part of one, and names the field that is wrong. */
export function parsePayload<Schema extends z.ZodMiniType>(schema: Schema, value: unknown): z.infer<Schema> {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const field = result.error.issues[0]?.path.join('.') || 'tool_input';
  throw new UserError(`the payload's ${field} is missing or of the wrong type`);
}

/** What lies at a path of fields, in a value of any shape. */
export function valueAt(value: unknown, ...fields: string[]): unknown {
  return fields.reduce((inner, field) => (isRecord(inner) ? inner[field] : undefined), value);
}

/** The same, if it is text that isn't empty. */
export function textAt(value: unknown, ...fields: string[]): string | undefined {
  const found = valueAt(value, ...fields);
  return typeof found === 'string' && found !== '' ? found : undefined;
}

/** The skill that a prompt such as `/commit now` starts. */
export function typedSkillOf(prompt: string): string | undefined {
  return /^\s*\/([\w:.-]{1,100})(?:\s|$)/.exec(prompt)?.[1];
}
