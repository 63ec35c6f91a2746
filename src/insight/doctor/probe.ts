import { mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Environment } from '../../common/environment';
import { oneLine } from '../../common/text/plain';
import type { HostName } from '../../config/hosts';
import { writeSettings } from '../../config/write';
import { REGISTRATIONS } from '../../hosts/registrations';
import { runBriefly } from './run';

const MAX_CAUSE = 400;
// An unusual limit. Finding it in the denial proves that the hook read the scratch project's settings.
const MARKED_LIMIT = 997;
const PROOF_OF_DENIAL = `1/${MARKED_LIMIT}`;
const SETTINGS = {
  enabled: true,
  level: 'strict',
  'thresholds.circuit_breaker_violations': MARKED_LIMIT,
  // On any other route, the hook only advises on a host that hides its subagents.
  'delegation.route': 'jobs',
};

/** Runs a registered command, in a scratch project, on a call that it must deny. Returns the fault, if any. */
export async function probeHook(host: HostName, command: string, env: Environment): Promise<string | undefined> {
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'orchestrator-doctor-')));
  try {
    const cwd = join(scratch, 'project');
    const scratchEnv = {
      ...Object.fromEntries(Object.entries(env).filter(([name]) => !name.startsWith('ORCHESTRATOR_'))),
      ORCHESTRATOR_HOME: join(scratch, 'home'),
      ORCHESTRATOR_RESIDENT: '0',
    };
    mkdirSync(cwd);
    writeSettings('project', { root: cwd, checkout: cwd }, scratchEnv, SETTINGS);
    const input = JSON.stringify(REGISTRATIONS[host].testPayload(cwd, join(cwd, 'test.txt')));
    const { stdout, stderr, exitCode, timedOut } = await runBriefly(command, [], {
      shell: true,
      cwd,
      env: scratchEnv,
      input,
    });
    if (timedOut) return 'it took too long';
    if (exitCode === 0 && stdout.includes(PROOF_OF_DENIAL)) return undefined;
    const lastError = stderr.trim().split('\n').at(-1);
    return oneLine(lastError || stdout || `it printed nothing and exited ${exitCode}`, MAX_CAUSE);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
