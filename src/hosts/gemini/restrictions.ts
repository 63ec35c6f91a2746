import { parse as parseToml } from 'smol-toml';
import * as z from 'zod';
import { readJsonObject, readTextFile } from '../../common/files/json-file';
import { expandPath } from '../../common/files/paths';
import { filesAt } from '../shared/paths';
import { NAMES, parseOrThrow } from '../shared/worker/restrictions';
import { settingsFile } from './settings';

const PATHS = z.array(z.string().regex(/^[^$]*$/, 'a path with a variable cannot go with a job')).default([]);
const SETTINGS = z.object({
  policyPaths: PATHS,
  adminPolicyPaths: PATHS,
  tools: z
    .object({
      exclude: NAMES,
      confirmationRequired: NAMES,
      core: z.never('it also approves the tools that it lists. Use tools.exclude').optional(),
    })
    .prefault({}),
  mcp: z.object({ excluded: NAMES, allowed: z.array(z.string()).optional() }).prefault({}),
});
const ONE_OR_MORE = z.union([z.string(), z.array(z.string())]);
// Gemini skips a whole file for one field of the wrong type.
const RULE = z
  .object({
    subagent: z.string(),
    mcpName: z.string(),
    argsPattern: z.string(),
    commandPrefix: ONE_OR_MORE,
    commandRegex: z.string(),
    modes: z.array(z.enum(['default', 'autoEdit', 'yolo', 'plan'])),
    interactive: z.boolean(),
    toolAnnotations: z.record(z.string(), z.unknown()),
    denyMessage: z.string(),
  })
  .partial()
  .extend({ toolName: ONE_OR_MORE, decision: z.enum(['allow', 'ask_user', 'deny']) });
const POLICY = z.strictObject({ rule: z.array(RULE).default([]) });

type Match = Omit<z.infer<typeof RULE>, 'decision'>;

/** The calls, tools and MCP servers that one folder forbids Gemini to use. */
export interface Restrictions {
  /** The calls to deny. */
  rules: Match[];
  tools: string[];
  servers: string[];
}

/** What one folder's settings, and the policies that they name, deny or ask about. */
export function readRestrictions(folder: string, home: string): Restrictions {
  const file = settingsFile(folder);
  const { policyPaths, adminPolicyPaths, tools, mcp } = parseOrThrow(file, SETTINGS, () => readJsonObject(file));
  const rules = [...policyPaths, ...adminPolicyPaths]
    .flatMap((path) => filesAt(expandPath(path, folder, home), '.toml'))
    .flatMap((policy) => parseOrThrow(policy, POLICY, () => parseToml(readTextFile(policy) ?? '')).rule);
  // Passing `mcp.allowed` on would also approve those servers' tools, so all MCP tools are denied instead.
  const denied = [...tools.confirmationRequired, ...(mcp.allowed ? ['mcp_*'] : [])];
  return {
    rules: [...rules.filter(({ decision }) => decision !== 'allow'), ...denied.map((toolName) => ({ toolName }))],
    tools: tools.exclude,
    servers: mcp.excluded,
  };
}

/** The rules, plus a copy of each rule that names the checkout's path, with the workspace at `top` in its place. */
export function rulesAt(top: string, checkout: string | undefined, rules: Match[]): Match[] {
  if (!checkout) return rules;
  // In a pattern, any punctuation of the path may be escaped with a backslash.
  const written = new RegExp(checkout.replace(/\W/g, '\\\\?\\$&'), 'g');
  return rules.flatMap((rule) => {
    const argsPattern = rule.argsPattern?.replace(written, () => top.replace(/[^\w/]/g, '\\$&'));
    return argsPattern === rule.argsPattern ? rule : [rule, { ...rule, argsPattern }];
  });
}
