import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Environment, homeFolder } from '../../common/environment';
import { isRecord } from '../../common/files/json-file';
import { valueAt } from '../../config/fields';

/** What Claude Code has noted about a folder in `.claude.json`, such as the person's trust and their MCP servers. */
export function projectRecord(folder: string, env: Environment): Record<string, unknown> {
  try {
    // Not through `readSettings`: this file grows far past the limit on a settings file's size.
    const text = readFileSync(join(env.CLAUDE_CONFIG_DIR || homeFolder(env), '.claude.json'), 'utf8');
    const record = valueAt(JSON.parse(text), 'projects', folder);
    return isRecord(record) ? record : {};
  } catch {
    return {};
  }
}
