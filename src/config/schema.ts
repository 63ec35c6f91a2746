import * as z from 'zod/mini';
import { RULE_SYNTAX } from '../policy/rule-syntax';

export const LEVELS = ['guidance', 'moderate', 'strict'] as const;
export type Level = (typeof LEVELS)[number];

/** One of a few words, in any case. */
function choice<const Words extends readonly [string, ...string[]]>(words: Words) {
  return z.pipe(
    z.transform((value: unknown) => (typeof value === 'string' ? value.trim().toLowerCase() : value)),
    z.enum(words, `expected one of ${words.join(', ')}`),
  );
}

export function wholeNumber(min: number, max: number): z.ZodMiniNumberFormat {
  const error = `expected a whole number from ${min} to ${max}`;
  return z.int(error).check(z.gte(min, error), z.lte(max, error));
}

export function numberBetween(min: number, max: number): z.ZodMiniNumber<number> {
  const error = `expected a number from ${min} to ${max}`;
  return z.number(error).check(z.gte(min, error), z.lte(max, error));
}

const text = z.string('expected text');
const RULE_ERROR = 'expected a rule such as Bash(make lint:*), Write(docs/**) or mcp__linear__*';
export const ruleList = z.array(
  z.string(RULE_ERROR).check(z.trim(), z.regex(RULE_SYNTAX, RULE_ERROR)),
  'expected a list of rules',
);

const DAY_SECONDS = 86_400;

/** Every setting with its default. `docs/settings.md` says what each one means. */
export const settingsSchema = z.object({
  enabled: z._default(z.boolean('expected true or false'), false),
  level: z._default(choice(LEVELS), 'strict'),
  thresholds: z.prefault(
    z.object({
      repeat_lookups: z._default(wholeNumber(1, 1000), 1),
      exploration_calls: z._default(wholeNumber(1, 1000), 5),
      circuit_breaker_violations: z._default(wholeNumber(1, 1000), 3),
      violation_decay_seconds: z._default(numberBetween(0.1, DAY_SECONDS), 120),
      rapid_sequence_window: z._default(numberBetween(0, DAY_SECONDS), 2),
    }),
    {},
  ),
  rules: z.prefault(
    z.object({
      allow: z._default(ruleList, []),
      lookup: z._default(ruleList, []),
      block: z._default(ruleList, []),
      worker_agent_types: z._default(z.array(text, 'expected a list of names'), []),
    }),
    {},
  ),
});

export type Settings = z.infer<typeof settingsSchema>;
