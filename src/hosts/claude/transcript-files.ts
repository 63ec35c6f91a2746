import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Environment } from '../../common/environment';
import { isRecord } from '../../common/files/json-file';
import { isInside } from '../../common/files/paths';
import { readJsonLines } from '../../common/text/json-lines';
import type { Project } from '../../config/project';
import { claudeFolder } from './settings';

// Claude Code cuts a longer folder name at this length and adds a hash.
const MAX_SLUG = 200;

/** Where Claude Code keeps transcripts. It has a subfolder for each folder that a session started in. */
export function transcriptsFolder(env: Environment): string {
  return join(claudeFolder(env), 'projects');
}

/** The transcripts of the sessions that were started in a project or below it. */
export function projectTranscripts({ root, checkout }: Project, env: Environment): string[] {
  const folder = transcriptsFolder(env);
  const tops = [root, checkout];
  const names = existsSync(folder) ? readdirSync(folder, { withFileTypes: true }) : [];
  // `app/web`, `app-web` and `app.web` share one subfolder, so check where each transcript says that it started.
  const belongs = (file: string, name: string): boolean => {
    const start = startFolderOf(file);
    const isNamedAfterStart = start !== undefined && name.startsWith(slugOf(start));
    return tops.some((top) => (isNamedAfterStart ? isInside(start, top) : name === slugOf(top)));
  };
  return names
    .filter((entry) => !entry.isFile() && tops.some((top) => entry.name.startsWith(slugOf(top))))
    .flatMap(({ name }) => transcriptsIn(join(folder, name)).filter((file) => belongs(file, name)));
}

/** The main agents' transcripts in one folder. */
export function transcriptsIn(folder: string): string[] {
  return readdirSync(folder)
    .filter((name) => name.endsWith('.jsonl'))
    .map((name) => join(folder, name));
}

function slugOf(folder: string): string {
  return folder.replace(/[^a-zA-Z0-9]/g, '-').slice(0, MAX_SLUG);
}

function startFolderOf(file: string): string | undefined {
  for (const line of readJsonLines(file)) if (isRecord(line) && typeof line.cwd === 'string') return line.cwd;
  return undefined;
}
