import { join } from 'node:path';
import type { Environment } from '../../common/environment';
import { UserError } from '../../common/errors';
import { readTextFile } from '../../common/files/json-file';
import { writeTextFile } from '../../common/files/write-file';
import { KEY_ERROR, KEY_SHAPE } from '../../config/api-access';
import { stateFolder } from '../../config/folders';
import type { Settings } from '../../config/schema';
import { newKey } from '../../contract/ids';

export function keyFile(env: Environment): string {
  return join(stateFolder(env), 'api-key');
}

/** The key that the person chose, in the environment or their settings. */
export function chosenKey(env: Environment, settings: Settings): string | undefined {
  return env.ORCHESTRATOR_API_KEY
    ? validKey(env.ORCHESTRATOR_API_KEY, 'ORCHESTRATOR_API_KEY')
    : settings.orchestrator_api_key;
}

/** The key in the state folder, made on first use. */
export function storedKey(env: Environment): string {
  const file = keyFile(env);
  const stored = readTextFile(file);
  if (stored !== undefined) return validKey(stored, file);
  const key = newKey();
  writeTextFile(file, `${key}\n`, { isPrivate: true });
  return key;
}

function validKey(key: string, source: string): string {
  if (KEY_SHAPE.test(key.trim())) return key.trim();
  throw new UserError(`${source}: ${KEY_ERROR}`);
}
