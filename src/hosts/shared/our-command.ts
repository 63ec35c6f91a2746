/** The script in `hooks/` that a registered command runs. */
export const LAUNCHER = 'orchestrator-hook.sh';

/** Whether a registered command is ours, of any version and from any folder. */
export function isOurCommand(command: string): boolean {
  return command.includes(LAUNCHER) || /(?:^|[\s/\\])orchestrator(?:\.js)?["']? hook(?: --host \w+)?$/.test(command);
}

/** Tells our `orchestrator` from other programs: our executable has this text, as does any script that starts it. */
export const MARK_OF_EXECUTABLE = 'orchestrator.js';
