import { existsSync, readFileSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { type Environment, homeFolder } from '../common/environment';
import { ancestors, existingPart, isInside, moved, realPath } from '../common/files/paths';
import { mirrored, settingsFolder } from './folders';
import { MAX_PATH_LENGTH } from './limits';

export interface Project {
  /** The project's identity: its folder in the main checkout. */
  root: string;
  /** The project's folder in the worktree that the caller is in. */
  checkout: string;
  /** The nearest folder, from the caller upwards, that has a team's settings file. */
  team?: Project;
  /** The caller's repository, if that lies below the project and has no settings of its own. */
  innerRepository?: string;
}

/**
 * Finds the project of `cwd`: the nearest folder in its repository with personal settings or, failing that, with a
 * team's file. A repository with neither belongs to the project that contains it, unless `withinRepository` is set;
 * otherwise it is a project itself. A repository in the home folder, as for dotfiles, does not include its subfolders.
 */
export function findProject(cwd: string, env: Environment, { withinRepository = false } = {}): Project {
  const start = realPath(cwd).slice(0, MAX_PATH_LENGTH);
  const nearest = repositoryTop(start);
  const top = nearest !== start && nearest === realHome(env) ? undefined : nearest;
  const mainTop = top && mainCheckout(top);
  const withSettings = (roots: string[]): Project | undefined => {
    const candidates = roots.map((root) => ({ root, checkout: moved(root, mainTop, top) }));
    const team = candidates.find((candidate) => existsSync(teamFile(candidate)));
    // Personal settings come first, so that a file in a cloned repository cannot hide them.
    const found = candidates.find(({ root }) => existsSync(personalFile(root, env))) ?? team;
    return found && { ...found, team };
  };
  if (!top || !mainTop) return withSettings([start, ...foldersAbove(start, env)]) ?? { root: start, checkout: start };
  const within = withSettings(ancestors(moved(start, top, mainTop)).filter((folder) => isInside(folder, mainTop)));
  if (within) return within;
  const around = withinRepository ? undefined : withSettings(foldersAbove(mainTop, env));
  return around ? { ...around, innerRepository: top } : { root: mainTop, checkout: top };
}

/** The top folder of the git worktree that contains a real path, and the top folder of its main checkout. */
export function worktreeOf(folder: string): { top?: string; mainTop?: string } {
  const top = repositoryTop(folder);
  return { top, mainTop: top && mainCheckout(top) };
}

/** Translates a folder of the main checkout to the worktree that the caller is in. */
export function inCheckout(folder: string, { root, checkout }: Project): string {
  if (folder === root) return checkout;
  if (root === checkout) return folder;
  const { top, mainTop } = worktreeOf(checkout);
  return moved(folder, mainTop, top);
}

/** The top folder of the git worktree that contains a real path. */
export function repositoryTop(folder: string): string | undefined {
  return ancestors(existingPart(folder)).find((each) => existsSync(join(each, '.git')));
}

/** Whether a project is the person's home folder. */
export function isHome({ root }: Project, env: Environment): boolean {
  return root === realHome(env);
}

/** The file with the person's settings for the project at `root`. It is kept outside the repository. */
export function personalFile(root: string, env: Environment): string {
  return join(mirrored(join(settingsFolder(env), 'projects'), root), 'config.json');
}

/** The personal settings files that apply to a project: those of the folders that contain it, then its own. */
export function personalFiles({ root }: Project, env: Environment): { file: string; folder: string }[] {
  const of = (folder: string): { file: string; folder: string } => ({ file: personalFile(folder, env), folder });
  const around = foldersAbove(root, env).map(of);
  return [...around.filter(({ file }) => existsSync(file)).reverse(), of(root)];
}

/** The team's settings file. A worktree that lacks a copy uses the main checkout's. */
export function teamFile(project: Project): string {
  const { root, checkout } = project.team ?? project;
  const inFolder = (folder: string): string => join(folder, '.orchestrator', 'config.json');
  const onlyInMain = root !== checkout && !existsSync(inFolder(checkout)) && existsSync(inFolder(root));
  return inFolder(onlyInMain ? root : checkout);
}

/** The team's files that apply to a project: those of the projects that contain its repository, then its own. */
export function teamFiles(project: Project, env: Environment): { file: string; folder: string }[] {
  const { root } = project.team ?? project;
  const top = repositoryTop(root);
  const around = top ? foldersAbove(top, env).map((folder) => ({ root: folder, checkout: folder })) : [];
  const outer = around.find((candidate) => existsSync(teamFile(candidate)));
  return [...(outer ? teamFiles(outer, env) : []), { file: teamFile(project), folder: root }];
}

function realHome(env: Environment): string {
  return realPath(homeFolder(env));
}

// The folders above `folder`, nearest first. Home is left out, as it would make all the person's work one project.
function foldersAbove(folder: string, env: Environment): string[] {
  const folders = ancestors(folder);
  const home = folders.indexOf(realHome(env));
  return folders.slice(1, home < 0 ? undefined : home);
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
