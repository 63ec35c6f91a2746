import { posix } from 'node:path';
import { MAX_PATH_LENGTH } from '../config/limits';
import type { RuleList } from '../config/rule-syntax';
import { matchesCommand, matchesWildcard, parseRule, type Rule, withPlainSpaces } from '../config/rule-syntax';
import type { Settings } from '../config/schema';
import { globMatcher } from './glob';
import type { FileAccess, Places } from './types';

/** What rules are matched against. */
export interface RuleSubject {
  /** The tool's names: the host's own, and the name that rules use for such a tool on every host. */
  tools: string[];
  /** Texts that a rule's pattern may match, such as a command's spellings or a skill's name. */
  texts?: string[];
  files?: { access: FileAccess; paths: string[] };
  /** Only some of the call's files. A match among them can block the call, but cannot allow it. */
  someFiles?: RuleSubject['files'];
}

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

export const PRECEDENCE: RuleList[] = ['block', 'lookup', 'allow'];

/** Finds the first rule that covers a subject; the strictest list wins. */
export function ruleMatcher(rules: Settings['rules'], places: Places): RuleMatcher {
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

function coversFiles({ text, tool, pattern }: Rule, list: RuleList, subject: RuleSubject, places: Places): boolean {
  const files = subject.files ?? (list === 'block' ? subject.someFiles : undefined);
  if (!files?.paths.length || pattern === undefined) return false;
  const fileTools: string[] = files.access === 'read' ? [RULE_TOOLS.read] : [RULE_TOOLS.edit, RULE_TOOLS.write];
  if (!fileTools.includes(tool) && !subject.tools.includes(tool)) return false;
  const isRelative = isRelativePattern(pattern);
  const matchers = (isRelative ? places.ruleFolders(list, text) : [places.root]).map((folder) =>
    pathMatcher(pattern, { root: withPlainSpaces(folder), home: withPlainSpaces(places.home) }),
  );
  const matchesName = (name: string): boolean => matchers.some((matcher) => matcher(withPlainSpaces(name)));
  const matches = (path: string): boolean => (isRelative ? places.namesOf(path) : [path]).some(matchesName);
  const paths = files.paths.map(places.resolve);
  return list === 'block' ? paths.some(matches) : paths.every(matches);
}

/** Whether a path pattern is relative to a folder, and not to the disk's root or the home folder. */
export function isRelativePattern(pattern: string): boolean {
  return !/^[/~]\/./.test(pattern);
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
