import { appendFileSync, existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PRIVATE_FILE, PRIVATE_FOLDER } from '../../common/files/private';

/** The folder of a run's logs, in the state folder. */
export function runFolder(state: string, runId: string): string {
  return join(state, 'runs', runId);
}

/** Appends to an attempt's log. Errors are ignored, so that a full disk doesn't stop the work. */
export function appendLog(state: string, runId: string, attemptId: string, text: string): void {
  try {
    mkdirSync(runFolder(state, runId), { recursive: true, mode: PRIVATE_FOLDER });
    appendFileSync(logFile(state, runId, attemptId), text, { mode: PRIVATE_FILE });
  } catch {
    // The result still holds the end of the output.
  }
}

export function readLog(state: string, runId: string, attemptId: string): string {
  const file = logFile(state, runId, attemptId);
  return existsSync(file) ? readFileSync(file, 'utf8') : '';
}

function logFile(state: string, runId: string, attemptId: string): string {
  return join(runFolder(state, runId), `${attemptId}.log`);
}
