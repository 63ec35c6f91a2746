import { existsSync, mkdirSync, readdirSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Script } from 'node:vm';
import { PRIVATE_FILE, PRIVATE_FOLDER } from '../common/files/private';

/** What one cold call leaves for the next, as bin/orchestrator.js found it. Losing it costs only speed. */
export interface Cache {
  /** The path of its files, less the extension. It names the build, the version of Node and the host. */
  file: string;
  /** The running bundle. */
  script: Script;
  /** Whether V8 took the bundle's compiled code from the cache. */
  hasCode: boolean;
}

// Enough for several hosts, or versions of Node or of this package, in use at once.
const KEPT_FILES = 16;

/** Writes one of the cache's files, and drops the oldest. */
export function saveCacheFile(file: string, content: Buffer | string): void {
  const folder = dirname(file);
  mkdirSync(folder, { recursive: true, mode: PRIVATE_FOLDER });
  const latestFirst = readdirSync(folder)
    .map((name) => join(folder, name))
    .sort((a, b) => statSync(b).mtimeMs - statSync(a).mtimeMs);
  for (const old of latestFirst.slice(KEPT_FILES - 1)) rmSync(old);
  // V8 trusts the content, so it must be whole on the disk before it gets its name.
  const draft = `${file}.${process.pid}`;
  writeFileSync(draft, content, { mode: PRIVATE_FILE, flush: true });
  renameSync(draft, file);
}

/** Saves a command's compiled code, but makes no state folder for it. */
export function saveCodeIfStateExists(cache?: Cache): void {
  if (!cache || cache.hasCode || !existsSync(dirname(dirname(cache.file)))) return;
  try {
    saveCacheFile(`${cache.file}.code`, cache.script.createCachedData());
  } catch {}
}
