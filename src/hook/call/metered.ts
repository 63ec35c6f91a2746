import { writeFileSync } from 'node:fs';
import type { Environment } from '../../common/environment';

/**
 * The variable with the path of a marker file. The hook creates the file when it starts counting a worker's tool calls;
 * until then they are counted from the worker's output. The two counts cannot be merged by call id, because most hosts
 * give the hook a different id, or none.
 */
export const METERED_VARIABLE = 'ORCHESTRATOR_METERED_FILE';

/** Creates the marker file that `METERED_VARIABLE` names. */
export function markMetered(env: Environment): void {
  const file = env[METERED_VARIABLE];
  try {
    if (file) writeFileSync(file, '');
  } catch {
    // The file's folder is gone because the attempt has ended. The coordinator will refuse the call.
  }
}
