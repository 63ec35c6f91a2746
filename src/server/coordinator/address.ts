import { createHmac } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Environment } from '../../common/environment';
import { stateFolder } from '../../config/folders';

/** The content of coordinator.json, which says where the coordinator runs. Only the person can read the file. */
export interface Address {
  url: string;
  pid: number;
  /** An owner key that is valid only while this coordinator runs. */
  key: string;
  version: string;
}

export function addressFile(env: Environment): string {
  return join(stateFolder(env), 'coordinator.json');
}

/** The last coordinator's address. That process may have died since, and another program may have its port. */
export function readAddress(env: Environment): Address | undefined {
  try {
    return JSON.parse(readFileSync(addressFile(env), 'utf8'));
  } catch {
    return undefined;
  }
}

/** The answer to a challenge, which proves knowledge of `key` without revealing it. */
export function proofOf(key: string, challenge: string): string {
  return createHmac('sha256', key).update(challenge).digest('hex');
}
