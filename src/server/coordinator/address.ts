import { createHmac } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Environment } from '../../common/environment';
import { stateFolder } from '../../config/folders';

/** Where the running coordinator is. Only the person can read it. */
export interface Address {
  url: string;
  pid: number;
  /** An owner key that dies with this coordinator. */
  key: string;
  version: string;
}

export function addressFile(env: Environment): string {
  return join(stateFolder(env), 'coordinator.json');
}

/** The last coordinator's address. It may have been killed since, and its port taken. */
export function readAddress(env: Environment): Address | undefined {
  try {
    return JSON.parse(readFileSync(addressFile(env), 'utf8'));
  } catch {
    return undefined;
  }
}

/** Shows that one holds `key`, without giving it away. */
export function proofOf(key: string, challenge: string): string {
  return createHmac('sha256', key).update(challenge).digest('hex');
}
