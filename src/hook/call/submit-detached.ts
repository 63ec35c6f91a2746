import { execa } from 'execa';
import type { Environment } from '../../common/environment';
import { EXECUTABLE } from '../../common/files/package-root';

// Within a host's limit for a hook.
const TIMEOUT_MS = 25_000;

/** Runs `orchestrator delegate --detach`, and gives the job's id. */
export async function submitDetached(request: string, args: string[], cwd: string, env: Environment): Promise<string> {
  const command = [EXECUTABLE, 'delegate', '-', '--detach', '--json', ...args];
  const options = { cwd, env, extendEnv: false, input: request, timeout: TIMEOUT_MS, reject: false };
  const { failed, timedOut, stdout, stderr } = await execa(process.execPath, command, options);
  if (failed) throw new Error(timedOut ? 'it took too long' : stderr.split('\n').at(-1));
  return JSON.parse(stdout).job_id;
}
