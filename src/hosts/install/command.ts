import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { quote } from 'shlex';
import { EXECUTABLE, PACKAGE_ROOT } from '../../common/files/package-root';
import type { HostName } from '../../config/hosts';
import { HOOK_ADAPTERS } from '../hook-adapters';
import { LAUNCHER, MARK_OF_EXECUTABLE } from '../shared/our-command';

const BASH_PLACES = ['/bin/bash', '/usr/bin/bash', '/usr/local/bin/bash', '/run/current-system/sw/bin/bash'];
// Runs the launcher. The launcher disappears with its package, as when a version manager switches Node. The command
// then tries the `orchestrator` on PATH, after checking that it is ours, and otherwise prints its last argument, a
// notice. It always exits 0, because some hosts deny every call when a hook fails.
const RUN_LAUNCHER = [
  '[ -r "$0" ] && . "$0"',
  `grep -qs ${MARK_OF_EXECUTABLE} "$(command -v orchestrator)" && orchestrator hook --host "$1" && exit`,
  'cat >/dev/null',
  'echo "orchestrator: $0 is gone, so this call was not judged" >&2',
  'echo "$4"',
].join('; ');
const OFF_NOTICE =
  'orchestrator: the hook is off, as its package or Node is gone. Install the package again, then run: orchestrator doctor --fix';

/** The command that a host's shell runs. It names the current Node, which the SQLite binding was built for. */
export function hookCommand(host: HostName): string {
  if (process.platform === 'win32') return `"${process.execPath}" "${EXECUTABLE}" hook --host ${host}`;
  const bash = BASH_PLACES.find((place) => existsSync(place));
  if (!bash) return [process.execPath, EXECUTABLE, 'hook', '--host', host].map(quote).join(' ');
  const notice = HOOK_ADAPTERS[host].reply({ outcome: 'pass', notice: OFF_NOTICE });
  const launch = [join(PACKAGE_ROOT, 'hooks', LAUNCHER), host, process.execPath, installationId(), notice];
  // With -p, bash ignores BASH_ENV, SHELLOPTS and exported functions.
  return `exec ${bash} --norc -pc '${RUN_LAUNCHER}' ${launch.map(quote).join(' ')}`;
}

/** An id for this package on this Node. Each installation has its own resident process. */
export function installationId(): string {
  return createHash('sha256').update(`${PACKAGE_ROOT}\0${process.execPath}`).digest('hex').slice(0, 8);
}
