import { jobPath, RecursiveOrchestratorClient } from '../../client/client';
import type { Environment } from '../../common/environment';
import { UserError } from '../../common/errors';
import { API_PREFIX, isApiUrl, URL_ERROR } from '../../config/api-access';
import { loadSettings } from '../../config/layers';
import type { Applied, JobChanges, JobList, JobLogs, JobStatus, JobTree, Pruned } from '../../contract/job-schemas';
import { MARKER_VARIABLE } from '../../contract/marker';
import type { Which } from '../../jobs/engine/changes/changes';
import { isLoopback } from '../../server/coordinator/listen';
import { ensureCoordinator } from '../../server/coordinator/on-demand';
import { chosenKey, storedKey } from '../../server/coordinator/owner-key';
import { projectHere } from './here';

/** What this command may tell the coordinator about where it runs. */
interface Origin {
  cwd?: string;
  env?: Record<string, string>;
}

/** The client, with the routes that only the CLI uses. */
export class JobsApi extends RecursiveOrchestratorClient {
  constructor(
    private readonly apiUrl: string,
    apiKey: string,
    readonly origin: Origin,
  ) {
    super({ apiUrl, apiKey });
  }

  list(query: { limit?: number; cursor?: string; folder?: string }): Promise<JobList> {
    return this.connection.json('GET', `${API_PREFIX}/jobs`, { query });
  }

  tree(id: string, signal?: AbortSignal): Promise<JobTree> {
    return this.onJob('GET', id, 'tree', { signal });
  }

  logs(id: string, which: Which): Promise<JobLogs> {
    return this.onJob('GET', id, 'logs', { query: { ...which } });
  }

  changes(id: string): Promise<JobChanges> {
    return this.onJob('GET', id, 'changes');
  }

  async patch(id: string, which: Which): Promise<Buffer> {
    return Buffer.concat(
      await this.connection.stream('GET', jobPath(id, 'diff'), { query: { ...which } }, (reply) => reply.toArray()),
    );
  }

  apply(id: string, which: Which = {}): Promise<Applied> {
    return this.onJob('POST', id, 'apply', { body: { ...which, env: this.origin.env } });
  }

  discard(id: string): Promise<JobStatus> {
    return this.onJob('POST', id, 'discard');
  }

  retry(id: string): Promise<{ conflicts: string[] }> {
    return this.onJob('POST', id, 'retry', { body: { env: this.origin.env } });
  }

  prune(body: { older_than_days?: number; unapplied?: boolean }): Promise<Pruned> {
    return this.connection.json('POST', `${API_PREFIX}/prune`, { body });
  }

  /** A link that opens the dashboard once. A browser never sends its fragment, which holds the ticket. */
  async dashboardLink(): Promise<{ url: string; expires_in_seconds: number }> {
    const { ticket, expires_in_seconds } = await this.connection.json<{ ticket: string; expires_in_seconds: number }>(
      'POST',
      `${API_PREFIX}/dashboard/tickets`,
    );
    return { url: new URL(`/#ticket=${ticket}`, this.apiUrl).href, expires_in_seconds };
  }
}

/** Whether this command runs inside a job. */
export function isInJob(env: Environment = process.env): boolean {
  return env[MARKER_VARIABLE] !== undefined;
}

/** Connects to the coordinator that the environment or the settings name, else to the local one, started if need be. */
export async function connectToCoordinator(): Promise<JobsApi> {
  const { env } = process;
  const cwd = process.cwd();
  const { settings } = loadSettings(projectHere(), env);
  const url = env.ORCHESTRATOR_API_URL || settings.orchestrator_api_url;
  if (!url) {
    if (isInJob()) throw new UserError('a worker needs the ORCHESTRATOR_API_URL that it was started with');
    const address = await ensureCoordinator(env, cwd);
    // Only a coordinator that has shown itself to be this person's gets their environment.
    return new JobsApi(address.url, address.key, { cwd, env: { ...env } as Record<string, string> });
  }
  if (!isApiUrl(url)) throw new UserError(`ORCHESTRATOR_API_URL: ${URL_ERROR}`);
  return new JobsApi(url, keyFor(url, settings), isLocal(url) ? { cwd } : {});
}

/** The key that the person chose or, for a coordinator on this machine, the one in the state folder. */
export function keyFor(url: string, settings = loadSettings(projectHere(), process.env).settings): string {
  const key = chosenKey(process.env, settings) ?? (isLocal(url) ? storedKey(process.env) : undefined);
  if (!key) throw new UserError(`${url} needs a key: set ORCHESTRATOR_API_KEY`);
  return key;
}

function isLocal(url: string): boolean {
  return !isInJob() && isLoopback(new URL(url).hostname);
}
