import { hostname } from 'node:os';
import { join } from 'node:path';
import type { Environment } from '../../common/environment';
import { residentFolder } from '../../hook/resident/address';
import { startResident } from '../../hook/resident/start';
import { installationId } from '../../hosts/install/command';

/**
 * Starts the resident process before an agent calls the hook. The agent's own hook calls cannot start it, because all
 * that they start is ended with the attempt. A failure is ignored, since it only makes those calls slower.
 */
export function warmHook(env: Environment): void {
  if (env.ORCHESTRATOR_RESIDENT === '0' || !env.ORCHESTRATOR_API_URL?.startsWith('http:')) return;
  startResident(join(residentFolder(env), `${hostname()}-${installationId()}`)).catch(() => undefined);
}
