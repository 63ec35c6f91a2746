/** The script in `hooks/` that a registered command runs. */
export const LAUNCHER = 'orchestrator-hook.sh';

/** Whether a registered command is ours, of any version and from any folder. */
export function isOurCommand(command: string): boolean {
  return command.includes(LAUNCHER) || /(?:^|[\s/\\])orchestrator(?:\.js)?["']? hook(?: --host \w+)?$/.test(command);
}
