import { join } from 'node:path';
import { quote } from 'shlex';
import { EXECUTABLE, PACKAGE_ROOT } from '../package-root';

const LAUNCHER = 'orchestrator-hook.sh';

/** The command that a host runs. It names this Node, since the SQLite binding is built for it. */
export function hookCommand(host: string): string {
  if (process.platform === 'win32') return `"${process.execPath}" "${EXECUTABLE}" hook --host ${host}`;
  return ['/bin/sh', join(PACKAGE_ROOT, 'hooks', LAUNCHER), host, process.execPath].map(quote).join(' ');
}

/** Whether a registered command is ours, of any version and from any folder. */
export function isOurCommand(command: string): boolean {
  return command.includes(LAUNCHER) || /(?:^|[\s/\\])orchestrator(?:\.js)?["']? hook(?: --host \w+)?$/.test(command);
}
