import { closeSync, existsSync, openSync } from 'node:fs';
import { codeOf } from '../errors';
import { PRIVATE_FILE } from '../files/private';
import { connect } from './binding';

// Keeps the connections referenced, because a garbage-collected connection releases its lock.
const held = new Set<unknown>();

/** Takes a lock for the rest of this process's life. The system frees it however the process ends. */
export function takeLock(file: string, waitMs: number): boolean {
  if (!existsSync(file)) closeSync(openSync(file, 'a', PRIVATE_FILE));
  const database = connect(file, waitMs);
  try {
    held.add(database.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE'));
    return true;
  } catch (error) {
    database.close();
    if (codeOf(error) === 'SQLITE_BUSY') return false;
    throw error;
  }
}
