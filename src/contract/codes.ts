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

/** How an attempt, a task or a job ended. Programs read `code`; `message` is only for people. */
export interface Ending {
  code: Code;
  message?: string;
}

/** The error for a refused request, which has had no effect. */
export class Refusal extends Error {
  constructor(
    readonly code: Code | 'not_found' | 'payload_too_large',
    message: string,
  ) {
    super(message);
  }

  /** Converts the refusal to an ending for the task that made the request. */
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
