import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';

const WORKSPACES = 'workspaces';

export interface AttemptFolders {
  /** The attempt's private folder, which holds the others. */
  own: string;
  workspace: string;
  /** A file that exists once the workspace has all its files. */
  ready: string;
}

export function attemptFolders(state: string, attemptId: string): AttemptFolders {
  const own = join(state, WORKSPACES, attemptId);
  return { own, workspace: join(own, 'tree'), ready: join(own, 'ready') };
}

/** The ids of the attempts that have a folder: running ones, and those whose changes could not be saved. */
export function attemptsWithFolders(state: string): string[] {
  const folder = join(state, WORKSPACES);
  return existsSync(folder) ? readdirSync(folder) : [];
}
