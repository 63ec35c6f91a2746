import { readFileSync } from 'node:fs';
import type { HostName } from '../config/hosts';
import type { HookEvent } from '../hosts/shared/types';
import { type Cache, saveCacheFile } from './cache-file';
import { knownSettings } from './call/known-settings';
import { explainCommandLine } from './explain';

const USUAL_LINE = 'cd "$HOME/a" && git log --oneline | head -5; grep -rn \'a b\' src; A=1 npm test 2>&1 > out.txt';

export function loadCache({ file }: Cache): void {
  try {
    knownSettings.byText = new Map(JSON.parse(readFileSync(`${file}.json`, 'utf8')));
  } catch {}
}

/** Saves what was missing. V8 compiles a function on its first call, so the code is taken from a typical call. */
export function saveCache({ file, script, hasCode }: Cache, host: HostName, event: HookEvent): void {
  try {
    if (knownSettings.hasChanged) {
      saveCacheFile(`${file}.json`, JSON.stringify([...knownSettings.byText]));
    } else if (!hasCode && event.type === 'tool-call' && !event.isSubagent) {
      explainCommandLine(host, USUAL_LINE, '.', process.env);
      saveCacheFile(`${file}.code`, script.createCachedData());
    }
  } catch {}
}
