import { createHash } from 'node:crypto';
import { existsSync, readFileSync, statSync } from 'node:fs';
import { basename, delimiter, isAbsolute, join } from 'node:path';
import { quote, split } from 'shlex';
import type { Environment } from '../../common/environment';
import { EXECUTABLE, PACKAGE_ROOT } from '../../common/files/package-root';
import type { HostName } from '../../config/hosts';
import { HOOK_ADAPTERS } from '../hook-adapters';
import { LAUNCHER } from '../shared/our-command';

// Our executable holds this, and so does any script that a package manager writes to start it.
const MARK_OF_EXECUTABLE = 'orchestrator.js';
const BASH_PLACES = ['/bin/bash', '/usr/bin/bash', '/usr/local/bin/bash', '/run/current-system/sw/bin/bash'];
// The launcher goes with the package, as when a version manager changes Node. So the command itself then looks for the
// package on PATH, where another program may have the same name, or else prints its last argument, a notice. It always
// exits 0, since some hosts deny every call when a hook fails.
const RUN_LAUNCHER = [
  '[ -r "$0" ] && . "$0"',
  `grep -qs ${MARK_OF_EXECUTABLE} "$(command -v orchestrator)" && orchestrator hook --host "$1" && exit`,
  'cat >/dev/null',
  'echo "orchestrator: $0 is gone, so this call was not judged" >&2',
  'echo "$4"',
].join('; ');
const OFF_NOTICE =
  'orchestrator: the hook is off, as its package or Node is gone. Install the package again, then run: orchestrator doctor --fix';

/** The command that a host's shell runs. It names this Node, since the SQLite binding is built for it. */
export function hookCommand(host: HostName): string {
  if (process.platform === 'win32') return `"${process.execPath}" "${EXECUTABLE}" hook --host ${host}`;
  const bash = BASH_PLACES.find((place) => existsSync(place));
  if (!bash) return [process.execPath, EXECUTABLE, 'hook', '--host', host].map(quote).join(' ');
  const notice = HOOK_ADAPTERS[host].reply({ outcome: 'pass', notice: OFF_NOTICE });
  const launch = [join(PACKAGE_ROOT, 'hooks', LAUNCHER), host, process.execPath, installationId(), notice];
  // With -p, bash ignores BASH_ENV, SHELLOPTS and exported functions.
  return `exec ${bash} --norc -pc '${RUN_LAUNCHER}' ${launch.map(quote).join(' ')}`;
}

/** Names this package on this Node. Each installation has a resident process of its own. */
export function installationId(): string {
  return createHash('sha256').update(`${PACKAGE_ROOT}\0${process.execPath}`).digest('hex').slice(0, 8);
}

/** Why a registered command would not reach the hook, as far as that shows without running it. */
export function whyCommandFails(command: string, env: Environment): string | undefined {
  const words = wordsOf(command);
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

function wordsOf(command: string): string[] {
  try {
    return split(command);
  } catch {
    // Someone edited it, and left a quote open.
    return [];
  }
}
