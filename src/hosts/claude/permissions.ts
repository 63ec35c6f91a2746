import { isAbsolute, join, relative } from 'node:path';
import { type Environment, homeFolder } from '../../common/environment';
import { expandPath, isInside, moved as movedPath, realPath } from '../../common/files/paths';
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

/** The person's rules as they hold in `cwd`, with paths in the checkout made relative to `top`. */
export function readRules(cwd: string, top: string, env: Environment): HostRules {
  const rules: HostRules = { allow: [], ask: [], deny: [] };
  const main = mainTopOf(cwd, env);
  const home = homeFolder(env);
  for (const { file, folder, mayAllow } of sourcesOf(settingsFolders(cwd, top, env), main, env)) {
    const settings = readSettings(file);
    const { allow, ask, deny } = permissionsOf(settings);
    // The main checkout's rules hold for the same paths in a linked worktree.
    const base = isInside(folder, top) || folder === claudeFolder(env) ? folder : movedPath(folder, main, top);
    const restrict = (rule: string): string[] => [
      ...rulesAt(base, [rule]),
      ...[rule, ...atAnyDepth(rule)].flatMap((each) => moved(each, base, top, home)),
    ];
    const permit = (rule: string): string[] => {
      const inCheckout = moved(rule, base, top, home);
      return inCheckout.length > 0 ? inCheckout : rulesAt(base, [rule]);
    };
    rules.deny.push(...deny.flatMap(restrict));
    rules.ask.push(...ask.flatMap(restrict));
    const granted = [...allow.flatMap(permit), ...readableFolders(settings, cwd, home)];
    if (granted.length > 0 && mayAllow() && isAccepted(file)) rules.allow.push(...granted);
  }
  return rules;
}

// As working directories, these would be open to edits too, which a worker makes without asking.
function readableFolders(settings: Record<string, unknown>, base: string, home: string): string[] {
  const folders = [valueAt(settings, 'permissions', 'additionalDirectories') ?? []].flat();
  return folders.map((folder) => `Read(${absolutePattern(expandPath(String(folder), base, home))}/**)`);
}

/** Portable rules as Claude Code needs them for a copy of the checkout at `top`. */
export function rulesAt(top: string, rules: readonly string[]): string[] {
  const placed = rules.map((rule) => {
    const { tool, pattern = '' } = parseRule(rule);
    return PATH_TOOLS.has(tool) && /^\/(?!\/)/.test(pattern) ? `${tool}(${absolutePattern(top)}${pattern})` : rule;
  });
  return [...new Set(placed)];
}

/** A folder as the start of a rule's path. */
export function absolutePattern(folder: string): string {
  return `/${folder.replace(/[*?[\]\\]/g, '\\$&')}`;
}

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
    // A worker reads the person's own file itself, but its paths into the checkout must move.
    { file: settingsFiles(main, env).user, folder: claudeFolder(env), mayAllow: () => true },
    ...folders.flatMap((folder) => {
      const { project, local } = settingsFiles(folder, env);
      return [
        { file: project, folder, mayAllow: hasTrust },
        // A cloned repository may bring a file with the name of the person's own.
        { file: local, folder, mayAllow: () => isUntracked(local) || hasTrust() },
      ];
    }),
  ];
}

// As a restriction, Claude Code matches `secrets/**` in every folder.
function atAnyDepth(rule: string): string[] {
  const { tool, pattern = '' } = parseRule(rule);
  const [, name] = /^(?:\.\/)?([^/~][^/]*)\/\*\*$/.exec(pattern) ?? [];
  return name && name !== '.' ? [`${tool}(**/${name}/**)`] : [];
}

// The same rule from the top of the checkout, if its path leads there.
function moved(rule: string, base: string, top: string, home: string): string[] {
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
