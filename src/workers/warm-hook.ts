import { hostname } from 'node:os';
import { join } from 'node:path';
import type { Environment } from '../config/folders';
import { installationId } from '../install/command';
import { residentFolder } from '../resident/address';
import { startResident } from '../resident/start';

/**
 * Starts the resident process for an agent that is about to call the hook. The agent's own calls cannot: whatever
 * they start ends with the attempt. Without it, each call is only slower.
 */
export function warmHook(env: Environment): void {
  if (env.ORCHESTRATOR_RESIDENT === '0' || !env.ORCHESTRATOR_API_URL?.startsWith('http:')) return;
  startResident(join(residentFolder(env), `${hostname()}-${installationId()}`)).catch(() => undefined);
}
