import { hostname } from 'node:os';
import { join } from 'node:path';
import type { Environment } from '../../common/environment';
import { residentFolder } from '../../hook/resident/address';
import { startResident } from '../../hook/resident/start';
import { installationId } from '../../hosts/install/command';

/**
 * Starts the resident process for an agent that is about to call the hook. The agent's own calls cannot: whatever
 * they start ends with the attempt. Without it, each call is only slower.
 */
export function warmHook(env: Environment): void {
  if (env.ORCHESTRATOR_RESIDENT === '0' || !env.ORCHESTRATOR_API_URL?.startsWith('http:')) return;
  startResident(join(residentFolder(env), `${hostname()}-${installationId()}`)).catch(() => undefined);
}
