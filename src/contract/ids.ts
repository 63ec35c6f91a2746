import { randomBytes } from 'node:crypto';
import { KEY_PREFIX } from '../config/api-access';

/** A random id that is short enough to type. */
export function newId(): string {
  return randomBytes(6).toString('hex');
}

export function newSecret(): string {
  return randomBytes(24).toString('hex');
}

export function newKey(): string {
  return KEY_PREFIX + newSecret();
}
