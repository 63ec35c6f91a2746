import { statSync } from 'node:fs';
import { join } from 'node:path';
import { type ParseError, parse as parseJson } from 'jsonc-parser';
import { parse as parseToml } from 'smol-toml';
import * as z from 'zod';
import { readTextFile } from '../../common/files/json-file';
import { filesAt } from '../shared/paths';
import { NAMES, parseOrThrow } from '../shared/worker/restrictions';

const PREFIX_RULE = z.object({
  call: z.literal('prefix_rule'),
  pattern: z.array(z.union([z.string(), z.array(z.string())])),
  decision: z.enum(['allow', 'prompt', 'forbidden']).default('allow'),
  justification: z.string().optional(),
});
// `host_executable` calls can be dropped: a rule then restricts every program of that name.
const CALLS = z.array(z.discriminatedUnion('call', [PREFIX_RULE, z.object({ call: z.literal('host_executable') })]));
const SERVER = z.object({ enabled: z.boolean().default(true), disabled_tools: NAMES });
const CONFIG = z.object({ mcp_servers: z.record(z.string(), SERVER).default({}) });
const TOKEN = /("(?:[^"\\\n]|\\.)*")|'([^'\\\n]*)'|#.*|\b(\w+)\s*([(=])|\)|([^\s[\],])/g;
const NOT_PLAIN = 'only calls with named arguments of plain strings and lists can go with a job';

/** What one folder forbids Codex to run, and which MCP servers and tools it switches off. */
export interface Restrictions {
  /** Lines for a rules file. */
  rules: string[];
  servers: Record<string, z.infer<typeof SERVER>>;
}

/** What one folder's `.codex` forbids or asks about. */
export function readRestrictions(folder: string): Restrictions {
  if (!statSync(join(folder, '.codex'), { throwIfNoEntry: false })?.isDirectory()) return { rules: [], servers: {} };
  const calls = filesAt(join(folder, '.codex', 'rules'), '.rules').flatMap((file) =>
    parseOrThrow(file, CALLS, () => parseCalls(file)),
  );
  const rules = calls.flatMap((each) => {
    if (each.call !== 'prefix_rule' || each.decision === 'allow') return [];
    const { call, ...fields } = each;
    return `${call}(${Object.entries(fields).map(([name, value]) => `${name} = ${JSON.stringify(value)}`)})`;
  });
  const config = join(folder, '.codex', 'config.toml');
  return { rules, servers: parseOrThrow(config, CONFIG, () => parseToml(readTextFile(config) ?? '')).mcp_servers };
}

// A rules file is a Starlark program. Calls with named, literal arguments are rewritten as JSON; all else is refused.
function parseCalls(file: string): unknown {
  const json = (readTextFile(file) ?? '').replace(TOKEN, (token, double, single, name, sign, other) => {
    if (other) throw new Error(NOT_PLAIN);
    if (name) return sign === '(' ? `{"call":"${name}",` : `"${name}":`;
    if (single !== undefined) return JSON.stringify(single);
    return double ?? (token === ')' ? '},' : '');
  });
  const errors: ParseError[] = [];
  const calls = parseJson(`[${json}]`, errors, { allowTrailingComma: true });
  if (errors.length > 0) throw new Error(NOT_PLAIN);
  return calls;
}
