import { basename, relative, resolve } from 'node:path';
import { homeFolder } from '../../common/environment';
import { isInside } from '../../common/files/paths';
import { parseRule } from '../../config/rule-syntax';
import type { HostRules } from '../../contract/agent-work';
import { OUT_OF_REACH } from '../../contract/wording';
import type { AgentPlace } from '../../hosts/shared/worker/types';
import { coversTool, pathMatcher, RULE_TOOLS } from '../../policy/rules';

const FILE_TOOLS: string[] = [RULE_TOOLS.read, RULE_TOOLS.edit];

/** The `--allow` rule that would let a refused call run in a later attempt. It is marked if no such rule can help. */
export function adviceFor(refused: string, rules: HostRules | undefined, place: AgentPlace): string {
  const bare = refused.endsWith(OUT_OF_REACH) ? refused.slice(0, -OUT_OF_REACH.length) : refused;
  const { tool, pattern } = parseRule(bare);
  const restrictions = [...(rules?.deny ?? []), ...(rules?.ask ?? [])].map(parseRule);
  const marked = (rule: string, isRestricted: boolean): string =>
    isRestricted || bare !== refused ? rule + OUT_OF_REACH : rule;
  if (!FILE_TOOLS.includes(tool) || pattern === undefined) {
    const subject = { tools: [tool], texts: pattern === undefined ? [] : [pattern] };
    // The next attempt's workspace has another name, so the rule gets a wildcard in place of this one's.
    const anyWorkspace = bare.replaceAll(place.scratch, place.scratch.replace(basename(place.scratch), '*'));
    return marked(
      anyWorkspace,
      restrictions.some((rule) => coversTool(rule, subject)),
    );
  }
  const path = resolve(place.cwd, pattern.replace(/^\/\//, '/'));
  const places = { root: place.top, home: homeFolder(place.env) };
  const isProtected =
    tool === RULE_TOOLS.edit && isInside(path, place.protectedFolder ?? place.scratch) && !isInside(path, place.top);
  const isRestricted = restrictions.some(
    (rule) => [tool, RULE_TOOLS.read].includes(rule.tool) && pathMatcher(rule.pattern ?? '//**', places)(path),
  );
  return marked(
    `${tool}(/${isInside(path, place.top) ? relative(place.top, path) : path})`,
    isProtected || isRestricted,
  );
}
