import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { quote } from 'shlex';
import { EXECUTABLE, PACKAGE_ROOT } from '../package-root';

const LAUNCHER = 'orchestrator-hook.sh';
const BASH_PLACES = ['/bin/bash', '/usr/bin/bash', '/usr/local/bin/bash', '/run/current-system/sw/bin/bash'];
// The launcher goes with the package, and some hosts deny every call when a hook fails.
const RUN_LAUNCHER =
  '[ -r "$0" ] && . "$0"; cat >/dev/null; echo "orchestrator: $0 is gone, so this call was not judged" >&2';

/** The command that a host's shell runs. It names this Node, since the SQLite binding is built for it. */
export function hookCommand(host: string): string {
  if (process.platform === 'win32') return `"${process.execPath}" "${EXECUTABLE}" hook --host ${host}`;
  const bash = BASH_PLACES.find((place) => existsSync(place));
  if (!bash) return [process.execPath, EXECUTABLE, 'hook', '--host', host].map(quote).join(' ');
  const launch = [join(PACKAGE_ROOT, 'hooks', LAUNCHER), host, process.execPath, installationId()];
  // With -p, bash ignores BASH_ENV, SHELLOPTS and exported functions.
  return `exec ${bash} --norc -pc '${RUN_LAUNCHER}' ${launch.map(quote).join(' ')}`;
}

/** Names this package on this Node. Each installation has a resident process of its own. */
export function installationId(): string {
  return createHash('sha256').update(`${PACKAGE_ROOT}\0${process.execPath}`).digest('hex').slice(0, 8);
}

/** Whether a registered command is ours, of any version and from any folder. */
export function isOurCommand(command: string): boolean {
  return command.includes(LAUNCHER) || /(?:^|[\s/\\])orchestrator(?:\.js)?["']? hook(?: --host \w+)?$/.test(command);
}
