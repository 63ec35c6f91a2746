import { join } from 'node:path';
import * as z from 'zod/mini';
import { type Environment, homeFolder } from '../../config/folders';
import { isRecord } from '../../config/json-file';
import { readSettings } from '../settings-file';

export type SettingsSource = 'user' | 'project' | 'local';

/** Where an organisation's settings lie, on Linux and on macOS. */
export const MANAGED_SETTINGS = [
  '/etc/claude-code/managed-settings.json',
  '/Library/Application Support/ClaudeCode/managed-settings.json',
];

/** Claude Code's own folder, with the person's settings, plans and transcripts. */
export function claudeFolder(env: Environment): string {
  return env.CLAUDE_CONFIG_DIR || join(homeFolder(env), '.claude');
}

/** Claude Code's settings files for a project folder, lowest first. */
export function settingsFiles(folder: string, env: Environment): Record<SettingsSource, string> {
  return {
    user: join(claudeFolder(env), 'settings.json'),
    project: join(folder, '.claude', 'settings.json'),
    local: join(folder, '.claude', 'settings.local.json'),
  };
}

export { readSettings };

/** The permission rules in one settings file. */
export function readPermissions(file: string): Record<'allow' | 'ask' | 'deny', string[]> {
  const { permissions } = readSettings(file);
  const rules = z.catch(z.array(z.catch(z.string(), '')), []);
  return z.object({ allow: rules, ask: rules, deny: rules }).parse(isRecord(permissions) ? permissions : {});
}
