import * as z from 'zod/mini';
import type { Environment } from '../../config/folders';
import { isRecord, isStrictJson, readTextFile } from '../../config/json-file';
import type { Project } from '../../config/project';
import { isOurCommand } from '../../install/command';
import type { HostFault, HostHealth } from '../health-types';
import { MANAGED_SETTINGS, readSettings, settingsFiles } from './settings';

interface SettingsFile {
  file: string;
  settings: Record<string, unknown>;
}

const SWITCHING_VARIABLES = { ORCHESTRATOR_DISABLED: '1', ORCHESTRATOR_ROLE: 'worker' };
const MATCHES_EVERY_TOOL = ['', '*', '.*'];

const handlerSchema = z
  .object({ type: z.string(), command: z.optional(z.string()), async: z.optional(z.boolean()) })
  .check(z.refine(({ type, command }) => type !== 'command' || command !== undefined));
const groupsSchema = z.array(z.object({ matcher: z.optional(z.string()), hooks: z.array(handlerSchema) }));

export const claudeHealth: HostHealth = {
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
    return [...switchedOff(files), ...faultIfSet([shell], 'CLAUDE_CODE_SIMPLE', '1'), ...files.flatMap(ignored)];
  },
};

// Lowest first.
function filesInForce({ root, checkout }: Project, env: Environment): string[] {
  const { user, project, local } = settingsFiles(checkout, env);
  return [...new Set([user, project, settingsFiles(root, env).local, local, ...MANAGED_SETTINGS])];
}

function switchedOff(files: SettingsFile[]): HostFault[] {
  const managed = files.filter(({ file }) => MANAGED_SETTINGS.includes(file));
  const variables = files.map(({ file, settings: { env } }) => ({ file, settings: isRecord(env) ? env : {} }));
  return [
    ...faultIfSet(files, 'disableAllHooks', true),
    ...faultIfSet(managed, 'allowManagedHooksOnly', true),
    ...Object.entries(SWITCHING_VARIABLES).flatMap(([name, value]) => faultIfSet(variables, name, value)),
  ];
}

function faultIfSet(files: SettingsFile[], key: string, value: unknown): HostFault[] {
  const winner = files.findLast(({ settings }) => settings[key] !== undefined);
  if (!winner || String(winner.settings[key]) !== String(value)) return [];
  const who = MANAGED_SETTINGS.includes(winner.file) ? 'Ask your administrator to remove' : 'Remove';
  return [{ problem: `${key} in ${winner.file} switches the hook off`, fix: `${who} ${key} from there` }];
}

// Claude Code says nothing of these when it runs headless.
function ignored({ file, settings: { hooks } }: SettingsFile): HostFault[] {
  const listed = isRecord(hooks) ? hooks.PreToolUse : undefined;
  if (!holdsOurs(listed)) return [];
  if (!isStrictJson(readTextFile(file) ?? '')) {
    return [{ problem: `Claude Code ignores ${file}`, fix: 'Remove its comments and trailing commas' }];
  }
  const { data: groups, error } = groupsSchema.safeParse(listed);
  if (groups) return narrowed(file, groups);
  const entry = `hooks.PreToolUse[${String(error.issues[0]?.path[0])}]`;
  return [{ problem: `an invalid entry in ${file} switches off the hooks beside it`, fix: `Correct ${entry}` }];
}

function holdsOurs(value: unknown): boolean {
  if (typeof value === 'string') return isOurCommand(value);
  return typeof value === 'object' && value !== null && Object.values(value).some(holdsOurs);
}

function narrowed(file: string, groups: z.infer<typeof groupsSchema>): HostFault[] {
  return groups.flatMap(({ matcher = '', hooks }) => {
    const ours = hooks.find(({ command = '' }) => isOurCommand(command));
    if (ours?.async) return [{ problem: `the hook in ${file} is async, so it cannot deny`, fix: 'Remove its "async"' }];
    if (!ours || MATCHES_EVERY_TOOL.includes(matcher)) return [];
    return [{ problem: `the hook in ${file} sees only the tools ${matcher}`, fix: 'Remove its "matcher"' }];
  });
}
