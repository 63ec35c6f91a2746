import { isAbsolute, join, relative } from 'node:path';
import { type Environment, homeFolder } from '../../common/environment';
import { expandPath, isInside, moved, realPath } from '../../common/files/paths';
import { valueAt } from '../../config/fields';
import { parseRule } from '../../config/rule-syntax';
import type { HostRules } from '../../contract/agent-work';
import { pathMatcher } from '../../policy/rules';
import { readSettings } from '../shared/settings-file';
import { untrackedTest } from '../shared/worker/tracked-files';
import { claudeFolder, mainTopOf, permissionsOf, projectRecord, settingsFiles, settingsFolders } from './settings';
import { isAccepted } from './settings-schema';

const PATH_TOOLS = new Set(['Read', 'Edit', 'Write', 'MultiEdit', 'NotebookEdit']);

interface Source {
  file: string;
  /** The folder that the file's relative paths start from. */
  folder: string;
  /** Whether Claude Code itself would honour the file's allow rules. */
  mayAllow(): boolean;
}

/** The person's rules that apply in `cwd`, with paths in the checkout made relative to `top`. */
export function readRules(cwd: string, top: string, env: Environment): HostRules {
  const rules: HostRules = { allow: [], ask: [], deny: [] };
  const main = mainTopOf(cwd, env);
  const home = homeFolder(env);
  for (const { file, folder, mayAllow } of sourcesOf(settingsFolders(cwd, top, env), main, env)) {
    const settings = readSettings(file);
    const { allow, ask, deny } = permissionsOf(settings);
    // The main checkout's rules apply to the same paths in a linked worktree.
    const base = isInside(folder, top) || folder === claudeFolder(env) ? folder : moved(folder, main, top);
    const restrict = (rule: string): string[] => [
      ...rulesAt(base, [rule]),
      ...[rule, ...atAnyDepth(rule)].flatMap((each) => relativeToTop(each, base, top, home)),
    ];
    const permit = (rule: string): string[] => {
      const inCheckout = relativeToTop(rule, base, top, home);
      return inCheckout.length > 0 ? inCheckout : rulesAt(base, [rule]);
    };
    rules.deny.push(...deny.flatMap(restrict));
    rules.ask.push(...ask.flatMap(restrict));
    const granted = [...allow.flatMap(permit), ...readableFolders(settings, cwd, home)];
    if (granted.length > 0 && mayAllow() && isAccepted(file)) rules.allow.push(...granted);
  }
  return rules;
}

// Turns `additionalDirectories` into Read rules. Passed on unchanged, they would let a worker edit there without
// asking.
function readableFolders(settings: Record<string, unknown>, base: string, home: string): string[] {
  const folders = [valueAt(settings, 'permissions', 'additionalDirectories') ?? []].flat();
  return folders.map((folder) => `Read(${absolutePattern(expandPath(String(folder), base, home))}/**)`);
}

/** Makes each rule's path that starts with a single `/` absolute, starting from `top`. */
export function rulesAt(top: string, rules: readonly string[]): string[] {
  const placed = rules.map((rule) => {
    const { tool, pattern = '' } = parseRule(rule);
    return PATH_TOOLS.has(tool) && /^\/(?!\/)/.test(pattern) ? `${tool}(${absolutePattern(top)}${pattern})` : rule;
  });
  return [...new Set(placed)];
}

/** An absolute folder in the syntax of a rule's path: with a second leading `/`, and wildcards escaped. */
export function absolutePattern(folder: string): string {
  return `/${folder.replace(/[*?[\]\\]/g, '\\$&')}`;
}

/** Makes a test for whether the deny rules forbid changing a file in the checkout at `top`. */
export function deniesChange({ deny }: HostRules, top: string, env: Environment): (path: string) => boolean {
  const matchers = deny
    .map(parseRule)
    .filter(({ tool }) => PATH_TOOLS.has(tool))
    .flatMap(({ pattern }) => (pattern ? [pathMatcher(pattern, { root: top, home: homeFolder(env) })] : []));
  return (path) => matchers.some((matches) => matches(path));
}

function sourcesOf(folders: string[], main: string, env: Environment): Source[] {
  const isUntracked = untrackedTest();
  const hasTrust = (): boolean => projectRecord(main, env).hasTrustDialogAccepted === true;
  return [
    // A worker reads the user's file itself, but rules there that name the checkout must be moved to the workspace.
    { file: settingsFiles(main, env).user, folder: claudeFolder(env), mayAllow: () => true },
    ...folders.flatMap((folder) => {
      const { project, local } = settingsFiles(folder, env);
      return [
        { file: project, folder, mayAllow: hasTrust },
        // A cloned repository may include a settings.local.json, which is then not the person's own.
        { file: local, folder, mayAllow: () => isUntracked(local) || hasTrust() },
      ];
    }),
  ];
}

// In a deny or ask rule, Claude Code matches `secrets/**` at any depth.
function atAnyDepth(rule: string): string[] {
  const { tool, pattern = '' } = parseRule(rule);
  const [, name] = /^(?:\.\/)?([^/~][^/]*)\/\*\*$/.exec(pattern) ?? [];
  return name && name !== '.' ? [`${tool}(**/${name}/**)`] : [];
}

// The rule with its path relative to the top of the checkout. Empty if the path is not in the checkout.
function relativeToTop(rule: string, base: string, top: string, home: string): string[] {
  const { tool, pattern } = parseRule(rule);
  if (!PATH_TOOLS.has(tool) || !pattern) return [];
  const path = absolutePath(pattern, base, home);
  const inside = [path, realPath(path)].find((candidate) => isInside(candidate, top));
  if (inside) return [`${tool}(/${relative(top, inside) || '**'})`];
  // A pattern such as ~/code/**/.env reaches into the checkout from above.
  const [above = '', ...below] = path.split('/**');
  return below.length > 0 && isInside(top, above || '/') ? [`${tool}(/**${below.join('/**')})`] : [];
}

function absolutePath(pattern: string, base: string, home: string): string {
  if (pattern.startsWith('//')) return pattern.slice(1);
  if (pattern.startsWith('~/')) return join(home, pattern.slice(2));
  const isBareName = !isAbsolute(pattern) && !pattern.replace(/\/$/, '').includes('/');
  return join(base, isBareName ? '**' : '', pattern);
}
