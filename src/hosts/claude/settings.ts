import { join } from 'node:path';
import { type Environment, homeFolder } from '../../config/folders';
import { readJsonObject } from '../../config/json-file';

export type SettingsSource = 'user' | 'project' | 'local';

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

/** A settings file's content. Claude Code skips a file that it cannot read, so that one is empty here too. */
export function readSettings(file: string): Record<string, unknown> {
  try {
    return readJsonObject(file);
  } catch {
    return {};
  }
}
