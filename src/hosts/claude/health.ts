import type { Environment } from '../../common/environment';
import { isRecord, readTextFile } from '../../common/files/json-file';
import { textAt, valueAt } from '../../config/fields';
import type { Project } from '../../config/project';
import { isOurCommand } from '../shared/our-command';
import { readSettings } from '../shared/settings-file';
import type { HostFault, Registration } from '../shared/types';
import { managedSources } from './managed-settings';
import { type SettingsFile, settingsFiles } from './settings';
import { whyIgnored } from './settings-schema';

/** Keys that switch the hook off, each with a test for the values that do. */
type Switches = Record<string, (value: unknown) => boolean>;

const isTrue = (value: unknown): boolean => value === true;
const isOn = (value: unknown): boolean => /^(?:1|true|yes|on)$/i.test(String(value).trim());

const SWITCHES: Switches = { disableAllHooks: isTrue };
const MANAGED_SWITCHES: Switches = {
  ...SWITCHES,
  allowManagedHooksOnly: isTrue,
  // Claude Code treats a value that it doesn't understand as `true`.
  strictPluginOnlyCustomization: (value) => (Array.isArray(value) ? value.includes('hooks') : value !== false),
};
const OUR_VARIABLES: Switches = {
  ORCHESTRATOR_DISABLED: (value) => String(value) === '1',
  ORCHESTRATOR_ROLE: (value) => value === 'worker',
};
const CLAUDE_VARIABLES: Switches = {
  CLAUDE_CODE_SIMPLE: isOn,
  CLAUDE_CODE_SAFE_MODE: isOn,
  CLAUDE_CODE_RESTRICTED: isOn,
};
const ASK_ADMINISTRATOR = 'Ask your administrator to remove';
const MATCHES_EVERY_TOOL = ['', '*', '.*'];

/** What `doctor` checks in Claude Code's settings. */
export const claudeHealth: Pick<Registration, 'testPayload' | 'otherHookFiles' | 'faults'> = {
  testPayload: (cwd, file) => ({
    session_id: 'doctor',
    transcript_path: '',
    cwd,
    hook_event_name: 'PreToolUse',
    tool_name: 'Write',
    tool_input: { file_path: file, content: '' },
  }),
  otherHookFiles(project, env) {
    const { project: shared, local } = settingsFiles(project.checkout, env);
    return [shared, local];
  },
  faults(project, env) {
    const files = filesInForce(project, env).map((file) => ({ file, settings: readSettings(file) }));
    const shell = { file: "this shell's environment", settings: env };
    return [
      ...switchedOff(files, SWITCHES),
      ...switchedOff(files.map(variablesOf), OUR_VARIABLES),
      // Claude Code takes these variables from the user's file, which is first, but not from a project's.
      ...switchedOff([shell, ...files.slice(0, 1).map(variablesOf)], CLAUDE_VARIABLES),
      ...managedFaults(env),
      ...files.flatMap(fileFaults),
    ];
  },
};

// A later file overrides an earlier one, so the main checkout's local file overrides that of the session's folder.
function filesInForce({ root, checkout }: Project, env: Environment): string[] {
  const { user, project, local } = settingsFiles(checkout, env);
  return [...new Set([user, project, local, settingsFiles(root, env).local])];
}

function managedFaults(env: Environment): HostFault[] {
  const sources = managedSources(env);
  const areMerged = sources.flat().some(({ settings }) => settings.managedSourcesBehavior === 'merge');
  return sources.flatMap((source, rank) =>
    [
      ...switchedOff(source, MANAGED_SWITCHES, ASK_ADMINISTRATOR),
      ...switchedOff(source.map(variablesOf), { ...OUR_VARIABLES, ...CLAUDE_VARIABLES }, ASK_ADMINISTRATOR),
      // Later sources may or may not apply, as the server's settings, which come first, hold only for some sign-ins.
    ].map((fault) => ({ ...fault, isWarning: rank > 0 && !areMerged })),
  );
}

function variablesOf({ file, settings: { env } }: SettingsFile): SettingsFile {
  return { file, settings: isRecord(env) ? env : {} };
}

function switchedOff(files: SettingsFile[], switches: Switches, remedy = 'Remove'): HostFault[] {
  return Object.entries(switches).flatMap(([key, switchesOff]) => {
    const winner = files.findLast(({ settings }) => settings[key] !== undefined);
    if (!winner || !switchesOff(winner.settings[key])) return [];
    return [{ problem: `${key} in ${winner.file} switches the hook off`, fix: `${remedy} ${key} from there` }];
  });
}

function fileFaults({ file, settings }: SettingsFile): HostFault[] {
  // `doctor` reports an unparsable file when it reads the registrations.
  if (Object.keys(settings).length === 0) return [];
  const groups = [valueAt(settings, 'hooks', 'PreToolUse')].flat();
  const why = whyIgnored(readTextFile(file) ?? '');
  if (!why) return groups.flatMap((group) => limitedHookFaults(file, group));
  const problem = `Claude Code ignores all of ${file}, because of this: ${why}`;
  return [{ problem, fix: 'Correct that file', isWarning: !groups.some(ourHandlerIn) }];
}

function limitedHookFaults(file: string, group: unknown): HostFault[] {
  const ours = ourHandlerIn(group);
  const matcher = textAt(group, 'matcher') ?? '';
  if (valueAt(ours, 'async'))
    return [{ problem: `the hook in ${file} is async, so it cannot deny`, fix: 'Remove its "async"' }];
  if (!ours || MATCHES_EVERY_TOOL.includes(matcher)) return [];
  return [{ problem: `the hook in ${file} sees only the tools ${matcher}`, fix: 'Remove its "matcher"' }];
}

function ourHandlerIn(group: unknown): unknown {
  return [valueAt(group, 'hooks')].flat().find((handler) => isOurCommand(textAt(handler, 'command') ?? ''));
}
