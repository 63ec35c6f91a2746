import { join } from 'node:path';
import { parse as parseToml } from 'smol-toml';
import type { Environment } from '../../common/environment';
import { readTextFile } from '../../common/files/json-file';
import { orElse } from '../shared/or-else';
import { codexFolder } from './hook';

/** The person's config.toml. An unreadable file counts as empty: Codex itself reports what is wrong with it. */
export function readConfig(env: Environment): Record<string, unknown> {
  return orElse(() => parseToml(readTextFile(join(codexFolder(env), 'config.toml')) ?? ''), {});
}
