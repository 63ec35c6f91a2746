import { join } from 'node:path';
import * as z from 'zod';
import { readJsonObject } from '../../common/files/json-file';
import { NAMES, parseOrThrow } from '../shared/worker/restrictions';

const SETTINGS = z.object({ deniedUrls: NAMES, disabledMcpServers: NAMES });

/** The command-line flags that forbid what one folder's repository settings forbid. */
export function restrictingFlags(folder: string): string[] {
  return ['settings.json', 'settings.local.json'].flatMap((name) => {
    const file = join(folder, '.github', 'copilot', name);
    const { deniedUrls, disabledMcpServers } = parseOrThrow(file, SETTINGS, () => readJsonObject(file));
    return [
      ...deniedUrls.map((url) => `--deny-url=${url}`),
      ...disabledMcpServers.map((server) => `--disable-mcp-server=${server}`),
    ];
  });
}
