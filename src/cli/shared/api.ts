import { jobPath, RecursiveOrchestratorClient } from '../../client/client';
import type { RequestOptions } from '../../client/connection';
import { UserError } from '../../common/errors';
import { API_PREFIX, isApiUrl, URL_ERROR } from '../../config/api-access';
import { loadSettings } from '../../config/layers';
import type { ApplyReply } from '../../contract/job-schemas';
import { MARKER_VARIABLE } from '../../contract/marker';
import type { Which } from '../../jobs/engine/changes/changes';
import { isLoopback } from '../../server/coordinator/listen';
import { ensureCoordinator } from '../../server/coordinator/on-demand';
import { chosenKey, storedKey } from '../../server/coordinator/owner-key';
import { projectHere } from './here';

/** This command's folder and environment, as far as they may be sent to the coordinator. */
interface Origin {
  cwd?: string;
  env?: Record<string, string>;
}

/** The public client, extended to reach the routes that only the CLI uses. Paths are relative to `/api/v1`. */
export class JobsApi extends RecursiveOrchestratorClient {
  constructor(
    readonly apiUrl: string,
    apiKey: string,
    readonly origin: Origin,
  ) {
    super({ apiUrl, apiKey });
  }

  get<Reply>(path: string, query?: RequestOptions['query']): Promise<Reply> {
    return this.connection.json('GET', API_PREFIX + path, { query });
  }

  post<Reply>(path: string, body?: object): Promise<Reply> {
    return this.connection.json('POST', API_PREFIX + path, { body });
  }

  async patch(id: string, which: Which): Promise<Buffer> {
    const path = API_PREFIX + jobPath(id, 'diff');
    return Buffer.concat(
      await this.connection.stream('GET', path, { query: { ...which } }, (reply) => reply.toArray()),
    );
  }

  apply(id: string, options: Which & { here?: boolean } = {}): Promise<ApplyReply> {
    return this.post(jobPath(id, 'apply'), { ...options, ...this.origin });
  }
}

/** Whether this command runs inside a job. */
export function isInJob(): boolean {
  return process.env[MARKER_VARIABLE] !== undefined;
}

/** Connects to the coordinator named in the environment or settings, or else to the local one, started if needed. */
export async function connectToCoordinator(): Promise<JobsApi> {
  const { env } = process;
  const cwd = process.cwd();
  const { settings } = loadSettings(projectHere(), env);
  const url = env.ORCHESTRATOR_API_URL || settings.orchestrator_api_url;
  if (!url) {
    if (isInJob()) throw new UserError('a worker needs the ORCHESTRATOR_API_URL that it was started with');
    const address = await ensureCoordinator(env, cwd);
    // The environment may hold secrets, so it goes only to the local coordinator, which has proved its identity.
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
