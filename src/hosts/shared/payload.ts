import * as z from 'zod/mini';
import { UserError } from '../../common/errors';

/** An optional text field. If it is missing, empty or of another type, it reads as `undefined`. */
export const looseText = z.catch(z.optional(z.string().check(z.minLength(1))), undefined);

/** Checks a payload or a tool's input against a schema. The error names the field that is wrong. */
export function parsePayload<Schema extends z.ZodMiniType>(schema: Schema, value: unknown): z.infer<Schema> {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const field = result.error.issues[0]?.path.join('.') || 'tool_input';
  throw new UserError(`the payload's ${field} is missing or of the wrong type`);
}

/** The skill that a prompt such as `/commit now` starts. */
export function typedSkillOf(prompt: string): string | undefined {
  return /^\s*\/([\w:.-]{1,100})(?:\s|$)/.exec(prompt)?.[1];
}
