import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Environment } from '../../common/environment';
import { codeOf } from '../../common/errors';
import { connect } from '../../common/sqlite/binding';
import { stateFolder } from '../../config/folders';
import { Ledger, ledgerFile } from './ledger';

/** The working folder of each run in progress. Unfinished jobs of a coordinator that died don't count. */
export function foldersOfRunningJobs(env: Environment): string[] {
  if (!existsSync(ledgerFile(env)) || !isCoordinatorAlive(env)) return [];
  const ledger = new Ledger(ledgerFile(env));
  try {
    const sql = `SELECT cwd FROM job_states CROSS JOIN jobs ON id = job_id WHERE code IS NULL AND parent_job_id IS NULL`;
    return ledger.database.prepare<[], string>(sql).pluck().all();
  } finally {
    ledger.close();
  }
}

/** Whether a process holds the coordinator's lock. Unlike a process id, a lock cannot outlive its owner. */
export function isCoordinatorAlive(env: Environment): boolean {
  const file = join(stateFolder(env), 'coordinator.lock');
  if (!existsSync(file)) return false;
  const lock = connect(file, 0);
  try {
    lock.pragma('user_version');
    return false;
  } catch (error) {
    if (codeOf(error) === 'SQLITE_BUSY') return true;
    throw error;
  } finally {
    lock.close();
  }
}
