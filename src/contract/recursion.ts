import { JOB_LIMITS, WORKERS_BY_DEPTH } from '../config/limits';

const TIMEOUT_GROWTH = 1.5;
const LEVEL_NAMES = ['CTO', 'PM', 'Tech Lead'];

export type DepthCheck =
  | { valid: true; nextDepth: number; maxWorkers: number; timeoutSeconds: number }
  | { valid: false; code: 'invalid_request' | 'depth_exceeded'; error: string };

/** Whether a job at depth `current` may have a child, and that child's worker limit and task timeout. */
export function validateDepth(
  current: number,
  max: number,
  workersByDepth: Readonly<Record<number, number>> = WORKERS_BY_DEPTH,
  baseTimeoutSeconds: number = JOB_LIMITS.task_timeout_seconds.fallback,
): DepthCheck {
  if (!Number.isInteger(current) || !Number.isInteger(max) || current < 0) {
    return {
      valid: false,
      code: 'invalid_request',
      error: `a depth is a whole number, never negative; got ${current} of ${max}`,
    };
  }
  if (current >= max) {
    const error = `a job at depth ${current} cannot delegate, as max_recursion_depth is ${max}`;
    return { valid: false, code: 'depth_exceeded', error };
  }
  const nextDepth = current + 1;
  const timeoutSeconds = taskTimeoutAt(nextDepth, baseTimeoutSeconds);
  return { valid: true, nextDepth, maxWorkers: workersAt(nextDepth, workersByDepth), timeoutSeconds };
}

/** Whether a job is among its own ancestors. */
export function detectCircularReference(ancestorIds: Iterable<string>, id: string): boolean {
  return [...ancestorIds].includes(id);
}

/** How many workers may run at once at a depth, for all jobs together and so also for any single job. */
export function workersAt(depth: number, workersByDepth: Readonly<Record<number, number>>): number {
  return workersByDepth[depth] ?? 1;
}

export function taskTimeoutAt(depth: number, baseSeconds: number): number {
  return Math.max(1, Math.floor(baseSeconds * TIMEOUT_GROWTH ** depth));
}

/** A depth's name in the organisation chart. */
export function levelName(depth: number): string {
  return LEVEL_NAMES[depth] ?? 'Engineer';
}
