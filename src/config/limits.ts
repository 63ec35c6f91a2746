/** A numeric limit on jobs. Its setting, its API field and its flag are all generated from this. */
export interface Limit {
  flag: string;
  help: string;
  min: number;
  max: number;
  fallback: number;
  isFractional?: boolean;
}

export const MAX_DEPTH = 5;
export const WORKERS_BY_DEPTH: readonly number[] = [10, 8, 5, 3, 2, 1];

// Timers cannot wait much longer than this.
export const MAX_SECONDS = 14 * 86_400;
const seconds = { min: 0.001, max: MAX_SECONDS, isFractional: true };
const count = { min: 0, max: 1e12 };

export const JOB_LIMITS = {
  max_recursion_depth: {
    flag: '--max-recursion-depth',
    help: 'levels of child jobs',
    min: 0,
    max: MAX_DEPTH,
    fallback: 3,
  },
  max_workers: { flag: '--max-workers', help: "a job's tasks that run at once", min: 1, max: 10, fallback: 3 },
  tool_timeout_seconds: { flag: '--tool-timeout-seconds', help: 'time for one tool call', ...seconds, fallback: 600 },
  task_timeout_seconds: {
    flag: '--task-timeout-seconds',
    help: "time for a child job's task, times 1.5 for each level",
    ...seconds,
    fallback: 300,
  },
} satisfies Record<string, Limit>;

export const BUDGET_LIMITS = {
  wall_seconds: { flag: '--wall-seconds', help: 'time for the whole run', ...seconds, fallback: 1800 },
  model_calls: { flag: '--model-calls', help: 'model calls in the run', ...count, fallback: 1000 },
  tool_calls: { flag: '--tool-calls', help: 'tool calls in the run', ...count, fallback: 2000 },
  output_bytes: { flag: '--output-bytes', help: 'bytes that its workers print', ...count, fallback: 64 * 1024 * 1024 },
  cost_usd: { flag: '--cost-usd', help: 'cost of the run', ...count, isFractional: true, fallback: 10 },
  tasks: { flag: '--max-tasks', help: 'tasks that the run starts, retries included', ...count, min: 1, fallback: 100 },
} satisfies Record<string, Limit>;

export const RETRY_LIMITS = {
  max_attempts: { flag: '--max-attempts', help: 'attempts at one task', min: 1, max: 10, fallback: 3 },
} satisfies Record<string, Limit>;

/** Every limit, by its setting's dotted key. */
export const LIMITS: ReadonlyMap<string, Limit> = new Map(
  Object.entries({ '': JOB_LIMITS, 'budget.': BUDGET_LIMITS, 'retry.': RETRY_LIMITS }).flatMap(([group, limits]) =>
    Object.entries<Limit>(limits).map(([name, limit]): [string, Limit] => [group + name, limit]),
  ),
);

/** Makes one value for each limit of a table. */
export function mapLimits<Name extends string, Value>(
  limits: Record<Name, Limit>,
  make: (limit: Limit, name: Name) => Value,
): Record<Name, Value> {
  const entries = Object.entries<Limit>(limits).map(([name, limit]) => [name, make(limit, name as Name)]);
  return Object.fromEntries(entries);
}

export function rangeError({ min, max, isFractional }: Pick<Limit, 'min' | 'max' | 'isFractional'>): string {
  return `expected a ${isFractional ? '' : 'whole '}number from ${min} to ${max}`;
}

/** The longest path that a system accepts. */
export const MAX_PATH_LENGTH = 4096;
