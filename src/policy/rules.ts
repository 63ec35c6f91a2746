import { posix } from 'node:path';
import type { Settings } from '../config/schema';
import { MAX_PATH_LENGTH } from '../shell/types';
import { globMatcher } from './glob';
import { matchesCommand, matchesWildcard, parseRule, type Rule } from './rule-syntax';
import type { FileAccess, Places } from './types';

/** What rules are matched against. */
export interface RuleSubject {
  /** The tool's names: the host's, and the one that rules use for its sort on every host. */
  tools: string[];
  /** Texts that a rule's pattern may match, such as a command's spellings or a skill's name. */
  texts?: string[];
  files?: { access: FileAccess; paths: string[] };
}

type RuleList = 'block' | 'allow' | 'lookup';
export type RuleMatcher = (subject: RuleSubject) => { list: RuleList; rule: string } | undefined;

/** The names that rules use, whichever host makes the call. */
export const RULE_TOOLS = {
  shell: 'Bash',
  read: 'Read',
  edit: 'Edit',
  write: 'Write',
  skill: 'Skill',
  mcp: 'mcp__',
} as const;

const PRECEDENCE: RuleList[] = ['block', 'lookup', 'allow'];

/** Finds the first rule that covers a subject; the strictest list wins. */
export function ruleMatcher(rules: Settings['rules'], places: Places): RuleMatcher {
  if (PRECEDENCE.every((list) => rules[list].length === 0)) return () => undefined;
  const parsed = PRECEDENCE.flatMap((list) => rules[list].map((text) => ({ list, rule: parseRule(text) })));
  return (subject) => {
    const found = parsed.find(
      ({ list, rule }) => coversTool(rule, subject) || coversFiles(rule, list, subject, places),
    );
    return found && { list: found.list, rule: found.rule.text };
  };
}

/** Whether a rule names a subject's tool and, if it has a pattern, one of its texts. */
export function coversTool({ tool, pattern }: Rule, subject: RuleSubject): boolean {
  const wholeServer = (name: string): boolean => tool.startsWith(RULE_TOOLS.mcp) && name.startsWith(`${tool}__`);
  if (!subject.tools.some((name) => matchesWildcard(tool, name) || wholeServer(name))) return false;
  return pattern === undefined || (subject.texts ?? []).some((text) => matchesCommand(pattern, text));
}

function coversFiles({ tool, pattern }: Rule, list: RuleList, subject: RuleSubject, places: Places): boolean {
  const { files } = subject;
  if (!files?.paths.length || pattern === undefined) return false;
  const sorts: string[] = files.access === 'read' ? [RULE_TOOLS.read] : [RULE_TOOLS.edit, RULE_TOOLS.write];
  if (!sorts.includes(tool) && !subject.tools.includes(tool)) return false;
  const matches = pathMatcher(pattern, places);
  const paths = files.paths.map(places.resolve);
  return list === 'block' ? paths.some(matches) : paths.every(matches);
}

/** Matches absolute paths as hosts do: `//` starts at the disk's root, `~/` at home, all else at the project. */
export function pathMatcher(pattern: string, { root, home }: Pick<Places, 'root' | 'home'>): (path: string) => boolean {
  const [base, glob] = splitPathPattern(pattern, root, home);
  const matches = globMatcher(glob);
  const forward = (path: string): string => path.replaceAll('\\', '/');
  return (path) => {
    const relative = posix.relative(forward(base), forward(path));
    return !/^(?:$|\.\.(?:\/|$))/.test(relative) && matches(relative.slice(0, MAX_PATH_LENGTH));
  };
}

function splitPathPattern(pattern: string, root: string, home: string): [base: string, glob: string] {
  const trimmed = pattern.replace(/(.)\/$/, '$1');
  if (trimmed.startsWith('//')) return ['/', trimmed.slice(2) || '**'];
  if (trimmed.startsWith('~/')) return [home, trimmed.slice(2)];
  // As in .gitignore, a bare name matches at any depth.
  return [root, trimmed.includes('/') ? trimmed.replace(/^\.?\//, '') || '**' : `**/${trimmed}`];
}
