import { once } from 'node:events';
import { Agent, type ClientRequest, type IncomingMessage, request } from 'node:http';
import { pipeline } from 'node:stream';
import { setTimeout as delay } from 'node:timers/promises';
import pRetry from 'p-retry';
import { codeOf, messageOf } from '../common/errors';
import { isApiUrl, KEY_ERROR, KEY_SHAPE, URL_ERROR } from '../config/api-access';
import { OrchestratorError } from './errors';

export interface ConnectionOptions {
  apiUrl: string;
  apiKey?: string;
  /** How long one request may take. */
  timeoutMs?: number;
  /** How many times a request is sent again after a transient error. */
  maxRetries?: number;
}

export interface RequestOptions {
  query?: Record<string, string | number | undefined>;
  /** A value to send as JSON, a Buffer, or a function that opens a new stream for each try. */
  body?: unknown;
  headers?: Record<string, string>;
  signal?: AbortSignal;
  /** Overrides the connection's timeout. */
  timeoutMs?: number;
}

type Method = 'GET' | 'POST';
type Reader<Reply> = (response: IncomingMessage) => Promise<Reply>;

const DEFAULT_TIMEOUT_MS = 300_000;
const DEFAULT_RETRIES = 3;
const FIRST_RETRY_MS = 100;
const MAX_RETRY_AFTER_MS = 60_000;
const TRANSIENT_STATUSES = [408, 429, 500, 502, 503, 504];

/**
 * Sends requests to one coordinator over keep-alive connections. It uses `node:http` because `fetch` takes longer to
 * load than a call takes, and would send the key along when it follows a redirect.
 */
export class Connection {
  readonly timeoutMs: number;
  readonly #url: string;
  readonly #key?: string;
  readonly #retries: number;
  readonly #closed = new AbortController();
  #agent?: Promise<Agent>;

  constructor({ apiUrl, apiKey, timeoutMs = DEFAULT_TIMEOUT_MS, maxRetries = DEFAULT_RETRIES }: ConnectionOptions) {
    const refuse = (problem: string): OrchestratorError => new OrchestratorError('invalid_request', problem);
    if (!isApiUrl(apiUrl)) throw refuse(`apiUrl: ${URL_ERROR}`);
    if (apiKey !== undefined && !KEY_SHAPE.test(apiKey)) throw refuse(`apiKey: ${KEY_ERROR}`);
    if (!(timeoutMs > 0 && timeoutMs < 2 ** 31)) throw refuse('timeoutMs: expected a positive number of milliseconds');
    if (!Number.isInteger(maxRetries) || maxRetries < 0) throw refuse('maxRetries: expected a whole number, 0 or more');
    this.#url = apiUrl.replace(/\/$/, '');
    this.#key = apiKey;
    this.#retries = maxRetries;
    this.timeoutMs = timeoutMs;
  }

  /** Sends a request and returns its JSON reply. The request may be retried, so it must be safe to repeat. */
  json<Reply>(method: Method, path: string, options: RequestOptions = {}): Promise<Reply> {
    return this.stream(method, path, options, async (response) => {
      const text = await textOf(response);
      try {
        return JSON.parse(text);
      } catch {
        throw new OrchestratorError('invalid_output', `${this.#url} did not answer with JSON`, response.statusCode);
      }
    });
  }

  /** Sends a request and passes a successful response to `read`. Transient errors are retried. */
  async stream<Reply>(method: Method, path: string, options: RequestOptions, read: Reader<Reply>): Promise<Reply> {
    const signal = AbortSignal.any([this.#closed.signal, ...(options.signal ? [options.signal] : [])]);
    const send = (): Promise<Reply> => this.#send(method, path, { ...options, signal }, read);
    const first = send();
    // The first try bypasses p-retry, which loads Node's performance API: a cost for every cold hook call of a worker.
    const retry = (): Promise<Reply> =>
      pRetry((attempt) => (attempt === 1 ? first : send()), {
        retries: this.#retries,
        minTimeout: FIRST_RETRY_MS,
        randomize: true,
        signal,
        async shouldRetry({ error }) {
          if (!(error instanceof OrchestratorError) || !isTransient(error)) return false;
          if (error.retryAfterMs) await delay(error.retryAfterMs, undefined, { signal });
          return true;
        },
      });
    try {
      return await first.catch(retry);
    } catch (error) {
      if (!signal.aborted) throw error;
      throw new OrchestratorError(
        'cancelled',
        this.#closed.signal.aborted ? 'the client is closed' : 'the call was aborted',
      );
    }
  }

  close(): void {
    this.#closed.abort();
    void this.#agent?.then((agent) => agent.destroy());
  }

  [Symbol.dispose](): void {
    this.close();
  }

  async #send<Reply>(method: Method, path: string, options: RequestOptions, read: Reader<Reply>): Promise<Reply> {
    options.signal?.throwIfAborted();
    const url = new URL(this.#url + path);
    for (const [name, value] of Object.entries(options.query ?? {}))
      if (value !== undefined) url.searchParams.set(name, String(value));
    this.#agent ??= agentFor(url);
    const headers = {
      'Content-Type': 'application/json',
      ...(this.#key && { 'X-API-Key': this.#key }),
      ...options.headers,
    };
    const { timeoutMs = this.timeoutMs } = options;
    const outgoing = request(url, { method, headers, agent: await this.#agent, signal: options.signal });
    let hasTimedOut = false;
    const timer = setTimeout(() => {
      hasTimedOut = true;
      outgoing.destroy();
    }, timeoutMs);
    try {
      // The server may refuse while the body is still being sent. The write error that follows must not crash us.
      outgoing.on('error', () => undefined);
      sendBody(outgoing, options.body);
      const [response] = await once(outgoing, 'response');
      return response.statusCode < 300 ? await read(response) : await this.#throwRefusal(response);
    } catch (error) {
      if (error instanceof OrchestratorError) throw error;
      if (hasTimedOut) throw new OrchestratorError('timeout', `${this.#url} did not answer within ${timeoutMs} ms`);
      throw new OrchestratorError('network', `${this.#url} cannot be reached: ${messageOf(error) || codeOf(error)}`);
    } finally {
      clearTimeout(timer);
    }
  }

  async #throwRefusal(response: IncomingMessage): Promise<never> {
    const { statusCode, headers } = response;
    const body = await textOf(response)
      .then(JSON.parse)
      .catch(() => undefined);
    const { code = 'http_error', message = `${this.#url} answered ${statusCode}` } = body?.error ?? {};
    const retryAfterMs = Math.min(Number(headers['retry-after']) * 1000, MAX_RETRY_AFTER_MS) || undefined;
    const withoutKey = this.#key ? String(message).replaceAll(this.#key, '[redacted]') : String(message);
    throw new OrchestratorError(String(code), withoutKey, statusCode, retryAfterMs);
  }
}

function sendBody(outgoing: ClientRequest, body: unknown): void {
  if (typeof body === 'function') pipeline(body(), outgoing, () => undefined);
  else outgoing.end(Buffer.isBuffer(body) ? body : JSON.stringify(body));
}

/** Whether the same request might succeed later. */
export function isTransient({ code, status }: OrchestratorError): boolean {
  return status === undefined ? code === 'network' || code === 'timeout' : TRANSIENT_STATUSES.includes(status);
}

async function agentFor({ protocol }: URL): Promise<Agent> {
  // Node's agent follows the server's Keep-Alive timeout hint only if the agent has a timeout itself.
  const options = { keepAlive: true, timeout: DEFAULT_TIMEOUT_MS };
  return protocol === 'https:' ? new (await import('node:https')).Agent(options) : new Agent(options);
}

async function textOf(response: IncomingMessage): Promise<string> {
  return (await response.setEncoding('utf8').toArray()).join('');
}
