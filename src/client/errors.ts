/** The error of every failed client call. It never contains the API key. */
export class OrchestratorError extends Error {
  override name = 'OrchestratorError';

  constructor(
    /** The API's error code, or the client's own `network`, `timeout` or `cancelled`. */
    readonly code: string,
    message: string,
    /** The HTTP status, if the API answered. */
    readonly status?: number,
    readonly retryAfterMs?: number,
  ) {
    super(message);
  }
}
