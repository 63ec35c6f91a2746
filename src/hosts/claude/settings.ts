import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { type Environment, homeFolder } from '../../common/environment';
import { isRecord } from '../../common/files/json-file';
import { valueAt } from '../../config/fields';
import { findProject, isHome, worktreeOf } from '../../config/project';
import { orElse } from '../shared/or-else';

/** Settings, and the file or registry key that they come from. */
export interface SettingsFile {
  file: string;
  settings: Record<string, unknown>;
}

/** Claude Code's own folder, with the person's settings, plans and transcripts. */
export function claudeFolder(env: Environment): string {
  return env.CLAUDE_CONFIG_DIR || join(homeFolder(env), '.claude');
}

/** Claude Code's settings files for a project folder. A later file overrides an earlier one. */
export function settingsFiles(folder: string, env: Environment): Record<'user' | 'project' | 'local', string> {
  return {
    user: join(claudeFolder(env), 'settings.json'),
    project: join(folder, '.claude', 'settings.json'),
    local: join(folder, '.claude', 'settings.local.json'),
  };
}

/** The top of the main checkout, whose local settings Claude Code reads in every subfolder and linked worktree. */
export function mainTopOf(cwd: string, env: Environment): string {
  const { mainTop = cwd } = worktreeOf(cwd);
  // Claude Code makes an exception for a repository in the home folder, as for dotfiles.
  return isHome({ root: mainTop, checkout: mainTop }, env) ? cwd : mainTop;
}

/** The folders whose settings restrict a job in `cwd`, in the checkout at `top`. */
export function settingsFolders(cwd: string, top: string, env: Environment): string[] {
  return [...new Set([mainTopOf(cwd, env), findProject(cwd, env, { withinRepository: true }).root, top, cwd])];
}

/** The permission rules in one file's settings. */
export function permissionsOf({ permissions }: Record<string, unknown>): Record<'allow' | 'ask' | 'deny', string[]> {
  const rules = z.catch(z.array(z.catch(z.string(), '')), []);
  return z.object({ allow: rules, ask: rules, deny: rules }).parse(isRecord(permissions) ? permissions : {});
}

/** What Claude Code has noted about a folder in `.claude.json`, such as the person's trust and their MCP servers. */
export function projectRecord(folder: string, env: Environment): Record<string, unknown> {
  const file = join(env.CLAUDE_CONFIG_DIR || homeFolder(env), '.claude.json');
  // `readSettings` would refuse this file, which grows far past the size limit for settings.
  const record = orElse(() => valueAt(JSON.parse(readFileSync(file, 'utf8')), 'projects', folder), {});
  return isRecord(record) ? record : {};
}
