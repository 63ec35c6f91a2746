import { spawn } from 'node:child_process';
import { closeSync, mkdirSync, openSync } from 'node:fs';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { version } from '../../../package.json';
import { Connection } from '../../client/connection';
import type { Environment } from '../../common/environment';
import { messageOf, UserError } from '../../common/errors';
import { bundlePath } from '../../common/files/package-root';
import { PRIVATE_FILE, PRIVATE_FOLDER } from '../../common/files/private';
import { forEachLine } from '../../common/text/lines';
import { API_PREFIX } from '../../config/api-access';
import { stateFolder } from '../../config/folders';
import { newSecret } from '../../contract/ids';
import { type Address, proofOf, readAddress } from './address';

export interface StartReport {
  isUp: boolean;
  fault?: string;
}

const PROBE_MS = 5000;
const START_MS = 30_000;
// The coordinator serves every project, so it inherits only these basic variables from the shell that starts it.
const INHERITED = /^(?:HOME|PATH|TMPDIR|LANG|USER|XDG_(?:STATE|CONFIG)_HOME|ORCHESTRATOR_(?:HOME|API_KEY))$/;

/** The running coordinator's address, after it has proved its identity: another program may have taken its port. */
export async function findCoordinator(env: Environment): Promise<Address | undefined> {
  const address = readAddress(env);
  if (!address) return undefined;
  using connection = new Connection({ apiUrl: address.url, timeoutMs: PROBE_MS, maxRetries: 0 });
  const challenge = newSecret();
  const health = await connection
    .json<{ proof?: string }>('GET', '/health', { query: { challenge } })
    .catch(() => undefined);
  return health?.proof === proofOf(address.key, challenge) ? address : undefined;
}

/** Asks a coordinator that was started on demand to shut down. Returns whether it will. */
export async function retireCoordinator({ url, key }: Address): Promise<boolean> {
  using connection = new Connection({ apiUrl: url, apiKey: key, timeoutMs: PROBE_MS, maxRetries: 0 });
  return (await connection.json<{ retiring: boolean }>('POST', `${API_PREFIX}/retire`)).retiring;
}

/** The running coordinator's address. Starts one if there is none, and replaces an idle one of another version. */
export async function ensureCoordinator(env: Environment, cwd: string): Promise<Address> {
  const deadline = performance.now() + START_MS;
  do {
    const found = await findCoordinator(env);
    if (found && (found.version === version || !(await retireCoordinator(found)))) return found;
    // If another coordinator holds the lock, it is starting or stopping. Ours waits for the lock, which paces the loop.
    const { isUp, fault } = await spawnCoordinator(env, cwd);
    if (fault) throw new UserError(`the coordinator could not start: ${fault}`);
    const started = isUp ? readAddress(env) : undefined;
    if (started) return started;
  } while (performance.now() < deadline);
  throw new UserError(`the coordinator (process ${readAddress(env)?.pid ?? 'unknown'}) does not answer`);
}

async function spawnCoordinator(env: Environment, cwd: string): Promise<StartReport> {
  const logFile = join(stateFolder(env), 'coordinator.log');
  const log = openLog(env, logFile);
  const inherited = Object.fromEntries(Object.entries(env).filter(([name]) => INHERITED.test(name)));
  if (inherited.ORCHESTRATOR_HOME) inherited.ORCHESTRATOR_HOME = stateFolder(env);
  // execa is not used here: loading it would take longer than the rest of the command.
  const child = spawn(process.execPath, [bundlePath('coordinator.cjs'), cwd], {
    cwd: '/',
    env: inherited,
    detached: true,
    stdio: ['ignore', 'pipe', log],
  });
  closeSync(log);
  const output = child.stdout as Readable;
  const line = await new Promise<string>((resolve, reject) => {
    child.on('error', reject);
    forEachLine(output, resolve).then(() => resolve(''), reject);
  });
  output.destroy();
  child.unref();
  return line ? JSON.parse(line) : { isUp: false, fault: `see ${logFile}` };
}

function openLog(env: Environment, file: string): number {
  try {
    mkdirSync(stateFolder(env), { recursive: true, mode: PRIVATE_FOLDER });
    return openSync(file, 'a', PRIVATE_FILE);
  } catch (error) {
    throw new UserError(`the state folder cannot be written: ${messageOf(error)}`);
  }
}
