/** Every way that an attempt, a task or a job can end. */
export const CODES = [
  'ok',
  'rate_limited',
  'overloaded',
  'network',
  'task_timeout',
  'tool_timeout',
  'worker_lost',
  'invalid_output',
  'conflict',
  'task_failed',
  'quota_exhausted',
  'auth_failed',
  'invalid_request',
  'worker_not_found',
  'permission_denied',
  'depth_exceeded',
  'circular_request',
  'dependency_failed',
  'cancelled',
  'deadline_exceeded',
  'budget_exhausted',
] as const;
export type Code = (typeof CODES)[number];

/** A code, and its cause in words. Only people read the words. */
export interface Ending {
  code: Code;
  message?: string;
}

/** A request that is turned down, with nothing left behind. */
export class Refusal extends Error {
  constructor(
    readonly code: Code | 'not_found' | 'payload_too_large',
    message: string,
  ) {
    super(message);
  }

  /** The refusal as the ending of the task that made the request. */
  toEnding(): Ending {
    return { code: CODES.find((code) => code === this.code) ?? 'invalid_request', message: this.message };
  }
}

/** The code for an HTTP status from a model's API. */
export function codeOfStatus(status: number): Code {
  if (status === 429) return 'rate_limited';
  if (status === 402) return 'quota_exhausted';
  if (status === 401 || status === 403) return 'auth_failed';
  if (status === 408) return 'network';
  return status >= 500 ? 'overloaded' : 'invalid_request';
}
