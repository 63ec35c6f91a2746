import { basename } from 'node:path';
import { readableNames } from '../disk/names';

const LIKELY_NEEDED =
  /^\.env|\.env$|^\.(?:npmrc|dev\.vars)$|\.(?:pem|key)$|secret|credential|^(?:config|database)\b|[._]local\.|^local[._]/i;
const ASSISTANTS_SETTINGS = /(?:^|\/)\.(?:claude|codex|gemini|orchestrator)\b/;
const MIN_QUOTED_LENGTH = 4;

/** Of the ignored names that a workspace lacks, those that a failed task may have missed. `output` is the task's. */
export function likelyMissed(leftOut: string[], output: string): string[] {
  const names = readableNames(leftOut).filter((name) => !ASSISTANTS_SETTINGS.test(name));
  const quoted = names.filter((name) => basename(name).length >= MIN_QUOTED_LENGTH && output.includes(basename(name)));
  return [...new Set([...quoted, ...names.filter((name) => LIKELY_NEEDED.test(basename(name)))])];
}
