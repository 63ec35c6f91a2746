import { existsSync, readFileSync, statSync } from 'node:fs';
import { basename, delimiter, isAbsolute, join } from 'node:path';
import { split } from 'shlex';
import type { Environment } from '../../common/environment';
import { EXECUTABLE } from '../../common/files/package-root';
import { orElse } from '../shared/or-else';
import { LAUNCHER, MARK_OF_EXECUTABLE } from '../shared/our-command';

/** Why a registered command would not reach the hook, as far as that shows without running it. */
export function whyCommandFails(command: string, env: Environment): string | undefined {
  // A command that was edited by hand may have an unclosed quote.
  const words = orElse(() => split(command), []);
  const onPath = (name: string): string | undefined =>
    (env.PATH ?? '')
      .split(delimiter)
      .map((folder) => join(folder, name))
      .find((file) => statSync(file, { throwIfNoEntry: false })?.isFile());
  const script = words.find((word) => isAbsolute(word) && [LAUNCHER, basename(EXECUTABLE)].includes(basename(word)));
  if (!script) return words[0] !== 'orchestrator' || onPath('orchestrator') ? undefined : 'orchestrator is not on PATH';
  if (existsSync(script)) return undefined;
  const fallback = command.includes('command -v orchestrator') ? onPath('orchestrator') : undefined;
  return fallback && readFileSync(fallback).includes(MARK_OF_EXECUTABLE) ? undefined : `${script} is gone`;
}
