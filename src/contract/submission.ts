import * as z from 'zod';
import { toDotPath } from 'zod/v4/core';
import { HOST_NAMES } from '../config/hosts';
import {
  BUDGET_LIMITS,
  JOB_LIMITS,
  type Limit,
  MAX_DEPTH,
  MAX_SECONDS,
  mapLimits,
  RETRY_LIMITS,
  rangeError,
} from '../config/limits';
import { RULE_SYNTAX, withPlainSpaces } from '../config/rule-syntax';

const MIN_REQUEST = 10;

function optionalIn(range: Pick<Limit, 'min' | 'max' | 'isFractional'>): z.ZodOptional<z.ZodNumber> {
  const error = rangeError(range);
  return (range.isFractional ? z.number(error) : z.int(error)).min(range.min, error).max(range.max, error).optional();
}

const text = z.string().regex(/^[^\0]*$/, 'expected text without a NUL character');
const nonBlank = text.regex(/\S/, 'expected some text');
const taskId = z.preprocess(
  (id: string | number) => (typeof id === 'number' ? String(id) : id),
  z
    .string()
    .regex(
      /^[\p{L}\p{N}_][\p{L}\p{N}_ .:/-]{0,63}$/u,
      'expected a name of up to 64 letters, digits, spaces and _ . : / -',
    ),
);
// The model's name becomes an argument of the host's CLI, so it must not look like an option.
const model = z.string().regex(/^\w[\w.:/@[\]-]{0,199}$/, "expected a model's name");

/** The fields that submitted tasks and a planner's tasks have in common. */
export const taskFields = {
  id: taskId.optional(),
  after: z.array(taskId).optional(),
  delegate: z.boolean().optional(),
};

const plainTask = z.strictObject({
  ...taskFields,
  prompt: nonBlank.optional(),
  run: nonBlank.optional(),
  timeout_seconds: optionalIn({ min: 0.001, max: MAX_SECONDS, isFractional: true }),
  agent: z.enum(HOST_NAMES).optional(),
  model: model.optional(),
});

export interface TaskInput extends z.infer<typeof plainTask> {
  /** A `delegate` task's own tasks. */
  tasks?: TaskInput[];
}

const taskSchema: z.ZodType<TaskInput> = z
  .strictObject({
    ...plainTask.shape,
    get tasks() {
      return z.array(taskSchema).min(1).optional();
    },
  })
  .meta({ id: 'Task' });

const configSchema = z.strictObject({
  ...mapLimits(JOB_LIMITS, optionalIn),
  budget: z.strictObject(mapLimits(BUDGET_LIMITS, optionalIn)).optional(),
  retry: z.strictObject(mapLimits(RETRY_LIMITS, optionalIn)).optional(),
  current_depth: optionalIn({ min: 0, max: MAX_DEPTH }),
  parent_job_id: z.string().nullish(),
  enable_ai_analysis: z.boolean().optional(),
  cwd: nonBlank.optional(),
  umask: optionalIn({ min: 0, max: 0o777 }),
  in_place: z.boolean().optional(),
  read_only: z.boolean().optional(),
  agent: z.enum(HOST_NAMES).optional(),
  model: model.optional(),
  allowed_tools: z
    .array(z.string().overwrite(withPlainSpaces).regex(RULE_SYNTAX, 'expected a rule such as Bash(npm test:*)'))
    .optional(),
  /** Jobs of one session start from each other's unapplied changes. */
  session_id: z.string().max(200).optional(),
});

export const environmentSchema = z.record(text, text);

export const submissionSchema = z
  .strictObject({
    request: text.trim().min(MIN_REQUEST, `expected at least ${MIN_REQUEST} characters`),
    tasks: z.array(taskSchema).min(1, 'expected at least one task').optional(),
    config: configSchema.optional(),
    /** The workers' environment, in place of the coordinator's. It is never written to disk. */
    env: environmentSchema.optional(),
  })
  .meta({ id: 'Submission' });

export type JobConfig = z.infer<typeof configSchema>;
export type Submission = z.infer<typeof submissionSchema>;

/** Validation errors in one line, each with its field. */
export function describeIssues(error: z.ZodError): string {
  const shownIssues = 5;
  return error.issues
    .slice(0, shownIssues)
    .map((issue) => `${toDotPath(issue.path) || 'body'}: ${issue.message}`)
    .join('; ');
}
