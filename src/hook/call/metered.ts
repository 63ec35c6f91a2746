import { writeFileSync } from 'node:fs';
import type { Environment } from '../../common/environment';

/**
 * Names a file that the hook makes once it counts a worker's tool calls. Until then the stream counts them. Most
 * hosts give a call different ids in the two, or none, so they cannot be matched one by one.
 */
export const METERED_VARIABLE = 'ORCHESTRATOR_METERED_FILE';

export function markMetered(env: Environment): void {
  const file = env[METERED_VARIABLE];
  try {
    if (file) writeFileSync(file, '');
  } catch {
    // The attempt is over, and the coordinator will say so.
  }
}
