import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { type Environment, mirrored, settingsFolder } from './folders';

export interface Project {
  /** The project's identity: its folder in the main checkout. */
  root: string;
  /** The same folder in the worktree that the caller is in. */
  checkout: string;
}

/**
 * The nearest folder at or above `cwd` that has settings, else the repository's top, else `cwd`. With
 * `withinRepository`, a repository nested in a project is a project of its own.
 */
export function findProject(cwd: string, env: Environment, { withinRepository = false } = {}): Project {
  const start = realPath(cwd);
  const top = ancestors(start).find((folder) => existsSync(join(folder, '.git')));
  const mainTop = top && mainCheckout(top);
  const moved = (path: string, from?: string, to?: string): string =>
    from && to && isInside(path, from) ? join(to, relative(from, path)) : path;
  const candidates = ancestors(moved(start, top, mainTop))
    .filter((folder) => !withinRepository || !mainTop || isInside(folder, mainTop))
    .map((root) => ({ root, checkout: moved(root, mainTop, top) }));
  const hasSettings = (project: Project): boolean =>
    existsSync(personalProjectFile(project, env)) || existsSync(teamFile(project));
  return candidates.find(hasSettings) ?? { root: mainTop ?? start, checkout: top ?? start };
}

/** The person's settings for this project, outside the repository. */
export function personalProjectFile(project: Project, env: Environment): string {
  return join(mirrored(join(settingsFolder(env), 'projects'), project.root), 'config.json');
}

/** The team's settings: the worktree's own copy if it has one. */
export function teamFile(project: Project): string {
  const inFolder = (folder: string): string => join(folder, '.orchestrator', 'config.json');
  const onlyInMain = !existsSync(inFolder(project.checkout)) && existsSync(inFolder(project.root));
  return inFolder(onlyInMain ? project.root : project.checkout);
}

/** Resolves symbolic links, also in a path whose end doesn't exist. */
export function realPath(path: string): string {
  const absolute = resolve(path);
  const existing = ancestors(absolute).find((folder) => existsSync(folder)) ?? absolute;
  return join(realpathSync.native(existing), relative(existing, absolute));
}

/** Whether `path` is `folder` or lies below it. */
export function isInside(path: string, folder: string): boolean {
  return !/^(?:\.\.(?:[\\/]|$)|[A-Za-z]:\\)/.test(relative(folder, path));
}

/** A folder and all above it, nearest first. */
export function ancestors(folder: string): string[] {
  const folders = [folder];
  for (let parent = dirname(folder); parent !== folders.at(-1); parent = dirname(parent)) folders.push(parent);
  return folders;
}

// Reads git's pointer files itself: starting git would cost more than the whole hook call.
function mainCheckout(top: string): string {
  const pointer = join(top, '.git');
  if (!statSync(pointer).isFile()) return top;
  const gitFolder = resolve(top, readFileSync(pointer, 'utf8').replace('gitdir:', '').trim());
  const commonPointer = join(gitFolder, 'commondir');
  if (!existsSync(commonPointer)) return top;
  const common = realPath(resolve(gitFolder, readFileSync(commonPointer, 'utf8').trim()));
  return basename(common) === '.git' ? dirname(common) : common;
}
