import pRetry from 'p-retry';
import { isTransient } from '../../../client/connection';
import { OrchestratorError } from '../../../client/errors';
import { UserError } from '../../../common/errors';
import { API_PREFIX, isApiUrl, URL_ERROR } from '../../../config/api-access';
import { isLoopback } from '../../coordinator/listen';

const RETRY_MS = { minTimeout: 50, maxTimeout: 400, randomize: true };

export const FLEET_PATH = `${API_PREFIX}/fleet`;

/** Refuses a URL that would send the key and code over a network unencrypted. */
export function checkApiUrl(url: string): void {
  if (!isApiUrl(url)) throw new UserError(`--api: ${URL_ERROR}`);
  const { protocol, hostname } = new URL(url);
  if (protocol === 'http:' && !isLoopback(hostname))
    throw new UserError('--api: any host other than 127.0.0.1, ::1 or localhost needs https');
}

/** Repeats a request through an outage while `shouldRetry()` holds. Its connection should have no retries of its own. */
export function retryWhile<Reply>(
  request: (tries: number) => Promise<Reply>,
  shouldRetry: () => boolean,
): Promise<Reply> {
  return pRetry(request, {
    ...RETRY_MS,
    retries: Number.POSITIVE_INFINITY,
    shouldRetry: ({ error }) => error instanceof OrchestratorError && isTransient(error) && shouldRetry(),
  });
}
