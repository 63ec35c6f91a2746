import { API_PREFIX, KEY_ERROR } from '../config/api-access';
import type { JobResults, JobStatus } from '../contract/job-schemas';
import type { JobConfig, Submission } from '../contract/submission';
import { Connection, type ConnectionOptions, type RequestOptions } from './connection';
import { OrchestratorError } from './errors';

export interface ClientOptions extends ConnectionOptions {
  apiKey: string;
}

export interface CallOptions {
  signal?: AbortSignal;
}

/** Options of `submitJob`. A job's `config` fields may be given directly, or under `config` as in the API's body. */
export interface SubmitOptions extends JobConfig, Omit<Submission, 'request'>, CallOptions {
  /** Submissions with the same key make only one job, even from different processes. The default is a random key. */
  idempotencyKey?: string;
}

// Shorter than the idle timeouts of common proxies.
const LONG_POLL_SECONDS = 25;

/** Submits jobs to a coordinator and follows them. */
export class RecursiveOrchestratorClient {
  protected readonly connection: Connection;

  constructor(options: ClientOptions) {
    if (options.apiKey === undefined) throw new OrchestratorError('invalid_request', `apiKey: ${KEY_ERROR}`);
    this.connection = new Connection(options);
  }

  /** Submits a job and returns its id. A retry after a lost reply does not create a second job. */
  async submitJob(request: string, options: SubmitOptions = {}): Promise<string> {
    const { tasks, env, config, signal, idempotencyKey = crypto.randomUUID(), ...fields } = options;
    const body = { request, tasks, env, config: { ...fields, ...config } };
    const headers = { 'Idempotency-Key': idempotencyKey };
    return (
      await this.connection.json<{ job_id: string }>('POST', `${API_PREFIX}/orchestrate`, { body, headers, signal })
    ).job_id;
  }

  /** Yields the job's status now and at each change. The last status includes the results. */
  async *pollJob(id: string, options?: CallOptions | AbortSignal): AsyncGenerator<JobStatus, void, undefined> {
    let status = await this.onJob<JobStatus>('GET', id, 'status', options);
    yield status;
    while (!status.code) {
      const { revision } = status;
      status = await this.waitForStatus(id, options, revision);
      if (status.code || status.revision !== revision) yield status;
    }
  }

  /** The results so far. */
  getResults(id: string, options?: CallOptions | AbortSignal): Promise<JobResults> {
    return this.onJob('GET', id, 'results', options);
  }

  /** Waits until the job has ended, however long that takes. A job that failed is a result, not an exception. */
  async waitForCompletion(id: string, options?: CallOptions | AbortSignal): Promise<JobResults> {
    for (;;) {
      const { progress: _progress, revision: _revision, results, ...job } = await this.waitForStatus(id, options);
      if (results) return { ...job, results };
    }
  }

  /** Cancels the job and its child jobs, and returns its status once all their processes have ended. */
  cancelJob(id: string, options?: CallOptions | AbortSignal): Promise<JobStatus> {
    return this.onJob('POST', id, 'cancel', options);
  }

  /** Closes the connections. Pending calls fail with the code `cancelled`, but their jobs keep running. */
  close(): void {
    this.connection.close();
  }

  [Symbol.dispose](): void {
    this.close();
  }

  private onJob<Reply>(
    method: 'GET' | 'POST',
    id: string,
    action: string,
    options: CallOptions | AbortSignal = {},
    query?: RequestOptions['query'],
  ): Promise<Reply> {
    const signal = options instanceof AbortSignal ? options : options.signal;
    return this.connection.json(method, API_PREFIX + jobPath(id, action), { signal, query });
  }

  private waitForStatus(id: string, options?: CallOptions | AbortSignal, revision?: number): Promise<JobStatus> {
    const wait = Math.min(LONG_POLL_SECONDS, this.connection.timeoutMs / 2000);
    return this.onJob('GET', id, 'status', options, { wait, revision });
  }
}

/** A job's route, relative to `API_PREFIX`. */
export function jobPath(id: string, action: string): string {
  return `/jobs/${encodeURIComponent(id)}/${action}`;
}
