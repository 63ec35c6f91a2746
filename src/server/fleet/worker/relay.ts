import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { pipeline } from 'node:stream/promises';
import { Connection } from '../../../client/connection';
import { OrchestratorError } from '../../../client/errors';
import { messageOf } from '../../../common/errors';
import { MAX_BODY_BYTES } from '../../../config/api-access';
import { newId } from '../../../contract/ids';
import { listen } from '../../coordinator/listen';
import { TRANSFER_MS } from '../../coordinator/remote';
import { retryWhile } from './coordinator-api';

const PASSED_HEADERS = ['x-api-key', 'idempotency-key', 'last-event-id', 'origin'];
const BAD_GATEWAY = 502;

/**
 * Starts a loopback proxy to the API for this machine's tasks, and returns its URL. It retries through an outage,
 * during which a worker's hook would otherwise deny calls and a waiting `delegate` would fail. It adds no API key.
 */
export function startRelay(apiUrl: string): Promise<string> {
  const connection = new Connection({ apiUrl, maxRetries: 0 });
  const server = createServer((request, response) => {
    forward(connection, request, response).catch((error) => refuse(response, error));
  });
  return listen(server, { port: 0 });
}

async function forward(connection: Connection, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const { url = '', method, headers: given } = request;
  if (!url.startsWith('/') || (method !== 'GET' && method !== 'POST')) {
    throw new OrchestratorError('not_found', `there is no such ${method} route`, 404);
  }
  const disconnected = new AbortController();
  response.once('close', () => disconnected.abort());
  const headers = Object.fromEntries(
    PASSED_HEADERS.flatMap((name) => (given[name] ? [[name, String(given[name])]] : [])),
  );
  // A retried submission must not create a second job.
  headers['idempotency-key'] ??= newId();
  const options = { headers, body: await bodyOf(request), signal: disconnected.signal, timeoutMs: TRANSFER_MS };
  const pass = (reply: IncomingMessage): Promise<void> =>
    pipeline(reply, response.writeHead(reply.statusCode ?? BAD_GATEWAY, reply.headers));
  // The retries need no limit: when the attempt's lease expires, the calling process is ended.
  await retryWhile(
    () => connection.stream(method, url, options, pass).catch(stopOnInternalError),
    () => !response.headersSent,
  );
}

// An internal error of the coordinator would recur, so it is rethrown as a plain Error, which is not retried.
function stopOnInternalError(error: unknown): never {
  const isInternal = error instanceof OrchestratorError && error.code === 'internal';
  throw isInternal ? new Error(error.message) : error;
}

async function bodyOf(request: IncomingMessage): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of request) {
    // Keeps just over the limit, so that memory is bounded and the API still refuses the body as too large.
    if (bytes <= MAX_BODY_BYTES) chunks.push(chunk);
    bytes += chunk.length;
  }
  return Buffer.concat(chunks);
}

function refuse(response: ServerResponse, error: unknown): void {
  if (response.headersSent) {
    response.destroy();
    return;
  }
  const { code = 'internal', status = BAD_GATEWAY } = error instanceof OrchestratorError ? error : {};
  response.writeHead(status, { 'Content-Type': 'application/json' });
  response.end(JSON.stringify({ error: { code, message: messageOf(error) } }));
}
