import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { dirname, isAbsolute, join, relative } from 'node:path';
import * as z from 'zod/mini';
import { type Environment, homeFolder } from '../../config/folders';
import { isRecord } from '../../config/json-file';
import { findProject, isInside, realPath } from '../../config/project';
import { parseRule } from '../../policy/rule-syntax';
import { pathMatcher } from '../../policy/rules';
import type { HostRules } from '../worker-types';
import { ignoredFilesOf } from './ignored-files';
import { claudeFolder, readPermissions, readSettings, settingsFiles } from './settings';

const PATH_TOOLS = new Set(['Read', 'Edit', 'Write', 'MultiEdit', 'NotebookEdit']);
const trustSchema = z.object({ hasTrustDialogAccepted: z.literal(true) });

type FileTest = (file: string) => boolean;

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
  const main = findProject(cwd, env, { withinRepository: true }).root;
  const home = homeFolder(env);
  const folders = [...new Set([main, top, cwd])];
  const isTracked = trackedTest();
  // A cloned repository may bring a file with the name of the person's own.
  const isPersonsOwn = (file: string): boolean => !isTracked(file) || hasTrust(main, env);
  for (const { file, folder, mayAllow } of sourcesOf(folders, main, env, isPersonsOwn)) {
    const { allow, ask, deny } = readPermissions(file);
    // The main checkout's rules hold for the same paths in a linked worktree.
    const base = folder === main && !isInside(main, top) ? top : folder;
    const restrict = (rule: string): string[] => [
      ...kept(rule, base),
      ...[rule, ...atAnyDepth(rule)].flatMap((each) => moved(each, base, top, home)),
    ];
    const permit = (rule: string): string[] => {
      const inCheckout = moved(rule, base, top, home);
      return inCheckout.length > 0 ? inCheckout : kept(rule, base);
    };
    rules.deny.push(...deny.flatMap(restrict));
    rules.ask.push(...ask.flatMap(restrict));
    if (allow.length > 0 && mayAllow()) rules.allow.push(...allow.flatMap(permit));
  }
  const { user, local } = settingsFiles(main, env);
  const own = existsSync(local) && isPersonsOwn(local) ? readSettings(local) : {};
  const { sandbox, model, disableAllHooks = readSettings(user).disableAllHooks } = own;
  return { ...rules, guards: { sandbox, model, disableAllHooks }, ...readHooks(folders, cwd, top, env, isTracked) };
}

// A worker finds the person's own file and the tracked ones itself, but not their scripts.
function readHooks(
  folders: string[],
  cwd: string,
  top: string,
  env: Environment,
  isTracked: FileTest,
): Pick<HostRules, 'hooks' | 'ignoredFiles'> {
  const read = folders.map((folder) => {
    const { user, project, local } = settingsFiles(folder, env);
    const prefix = isInside(folder, top) ? relative(top, folder) : '';
    const sets = [project, local, ...(folder === cwd ? [user] : [])]
      .map((file) => ({ file, hooks: readSettings(file).hooks }))
      .filter(({ hooks }) => isRecord(hooks));
    return {
      hooks: sets.filter(({ file }) => file !== user && !isTracked(file)).map(({ hooks }) => ({ prefix, hooks })),
      ignoredFiles: ignoredFilesOf(
        folder,
        prefix,
        sets.map(({ hooks }) => hooks),
      ),
    };
  });
  return { hooks: read.flatMap(({ hooks }) => hooks), ignoredFiles: read.flatMap(({ ignoredFiles }) => ignoredFiles) };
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

function sourcesOf(folders: string[], main: string, env: Environment, isPersonsOwn: FileTest): Source[] {
  return [
    // A worker reads the person's own file itself, but its paths into the checkout must move.
    { file: settingsFiles(main, env).user, folder: claudeFolder(env), mayAllow: () => true },
    ...folders.flatMap((folder) => {
      const { project, local } = settingsFiles(folder, env);
      return [
        { file: project, folder, mayAllow: () => hasTrust(main, env) },
        { file: local, folder, mayAllow: () => isPersonsOwn(local) },
      ];
    }),
  ];
}

// Asks git once for each file, since the coordinator waits for every answer.
function trackedTest(): FileTest {
  const known = new Map<string, boolean>();
  return (file) => {
    const isTracked =
      known.get(file) ?? spawnSync('git', ['ls-files', '--error-unmatch', file], { cwd: dirname(file) }).status === 0;
    known.set(file, isTracked);
    return isTracked;
  };
}

// Read apart from settings files, as this one grows far past their limit of size.
function hasTrust(folder: string, env: Environment): boolean {
  try {
    const { projects } = JSON.parse(
      readFileSync(join(env.CLAUDE_CONFIG_DIR || homeFolder(env), '.claude.json'), 'utf8'),
    );
    return trustSchema.safeParse(projects[folder]).success;
  } catch {
    return false;
  }
}

// As a restriction, Claude Code matches `secrets/**` in every folder.
function atAnyDepth(rule: string): string[] {
  const { tool, pattern = '' } = parseRule(rule);
  const [, name] = /^(?:\.\/)?([^/~][^/]*)\/\*\*$/.exec(pattern) ?? [];
  return name && name !== '.' ? [`${tool}(**/${name}/**)`] : [];
}

// As it stands, but that a path from the settings' own folder becomes absolute.
function kept(rule: string, base: string): string[] {
  return rulesAt(base, [rule]);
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
