import { Connection } from '../../client/connection';
import type { Environment } from '../../common/environment';
import { messageOf } from '../../common/errors';
import { API_PREFIX } from '../../config/api-access';
import type { Answer } from '../../hosts/shared/types';

// Well below the time that a host waits for the hook, after which it would run the call anyway.
const TIMEOUT_MS = 8000;
const RETRIES = 2;

/** Charges a worker's tool call to the run's budget. Returns a denial if the coordinator does not grant the call. */
export async function spendToolCall(id: string, env: Environment): Promise<Answer | undefined> {
  const stop = (why: string): Answer => ({
    outcome: 'deny',
    message: `${why}. Make no more tool calls: stop and report.`,
  });
  try {
    const { ORCHESTRATOR_API_URL: apiUrl = '', ORCHESTRATOR_API_KEY: apiKey } = env;
    using connection = new Connection({ apiUrl, apiKey, timeoutMs: TIMEOUT_MS, maxRetries: RETRIES });
    const { granted } = await connection.json<{ granted: boolean }>('POST', `${API_PREFIX}/tool-calls`, {
      body: { id },
    });
    return granted ? undefined : stop('This job is out of budget or has been cancelled');
  } catch (error) {
    return { ...stop(`The job's coordinator did not approve this call (${messageOf(error)})`), isAfterFault: true };
  }
}
