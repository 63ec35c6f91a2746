import * as z from 'zod/mini';
import { isApiUrl, KEY_ERROR, KEY_SHAPE, URL_ERROR } from './api-access';
import { HOST_NAMES } from './hosts';
import { BUDGET_LIMITS, JOB_LIMITS, type Limit, mapLimits, RETRY_LIMITS, rangeError, WORKERS_BY_DEPTH } from './limits';
import { RULE_SYNTAX, withPlainSpaces } from './rule-syntax';

export const LEVELS = ['guidance', 'moderate', 'strict'] as const;
export type Level = (typeof LEVELS)[number];

/** A schema for one of the given words, in upper or lower case. */
function choice<const Words extends readonly [string, ...string[]]>(words: Words) {
  return z.pipe(
    z.transform((value: unknown) => (typeof value === 'string' ? value.trim().toLowerCase() : value)),
    z.enum(words, `expected one of ${words.join(', ')}`),
  );
}

function inRange(range: Pick<Limit, 'min' | 'max' | 'isFractional'>): z.ZodMiniNumber<number> {
  const error = rangeError(range);
  return (range.isFractional ? z.number(error) : z.int(error)).check(z.gte(range.min, error), z.lte(range.max, error));
}

const wholeNumber = (min: number, max: number) => inRange({ min, max });
const numberBetween = (min: number, max: number) => inRange({ min, max, isFractional: true });
const limit = (row: Limit) => z._default(inRange(row), row.fallback);
const flag = z._default(z.boolean('expected true or false'), false);
const text = z.string('expected text');
const RULE_ERROR = 'expected a rule such as Bash(make lint:*), Write(docs/**) or mcp__linear__*';
const ruleList = z.array(
  z.string(RULE_ERROR).check(z.overwrite(withPlainSpaces), z.trim(), z.regex(RULE_SYNTAX, RULE_ERROR)),
  'expected a list of rules',
);

const DAY_SECONDS = 86_400;

/** Every setting with its default. `docs/settings.md` says what each one means. */
export const settingsSchema = z.object({
  enabled: flag,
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
  delegation: z.prefault(z.object({ route: z._default(choice(['native', 'jobs']), 'native') }), {}),
  ...mapLimits(JOB_LIMITS, limit),
  workers_by_depth: z._default(z.array(wholeNumber(1, 1000), 'expected a list of numbers'), [...WORKERS_BY_DEPTH]),
  budget: z.prefault(z.object(mapLimits(BUDGET_LIMITS, limit)), {}),
  retry: z.prefault(z.object(mapLimits(RETRY_LIMITS, limit)), {}),
  worker: z.prefault(
    z.object({
      agent: z.optional(choice(HOST_NAMES)),
      model: z.optional(text),
      setup: z.optional(text),
      allowed_tools: z._default(ruleList, []),
      bypass_permissions: flag,
    }),
    {},
  ),
  orchestrator_api_url: z.optional(text.check(z.refine(isApiUrl, URL_ERROR))),
  orchestrator_api_key: z.optional(text.check(z.regex(KEY_SHAPE, KEY_ERROR))),
});

export type Settings = z.infer<typeof settingsSchema>;
