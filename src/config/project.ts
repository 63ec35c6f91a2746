import { existsSync, readFileSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { type Environment, homeFolder } from '../common/environment';
import { ancestors, existingPart, isInside, moved, realPath } from '../common/files/paths';
import { mirrored, settingsFolder } from './folders';
import { MAX_PATH_LENGTH } from './limits';

export interface Project {
  /** The project's identity: its folder in the main checkout. */
  root: string;
  /** The same folder in the worktree that the caller is in. */
  checkout: string;
  /** The folder with the team's file that is nearest to the caller. */
  team?: Project;
  /** The caller's repository, if that lies below the project and has no settings of its own. */
  innerRepository?: string;
}

/**
 * The nearest folder of the repository that has the person's settings, else the team's. A repository with neither
 * belongs to the project around it, unless `withinRepository` is set or there is none. A repository at home,
 * as for dotfiles, doesn't take in the folders below it.
 */
export function findProject(cwd: string, env: Environment, { withinRepository = false } = {}): Project {
  const start = realPath(cwd).slice(0, MAX_PATH_LENGTH);
  const nearest = repositoryTop(start);
  const top = nearest !== start && nearest === realHome(env) ? undefined : nearest;
  const mainTop = top && mainCheckout(top);
  const withSettings = (roots: string[]): Project | undefined => {
    const candidates = roots.map((root) => ({ root, checkout: moved(root, mainTop, top) }));
    const team = candidates.find((candidate) => existsSync(teamFile(candidate)));
    // The person's comes first, so that no file in a clone can hide it.
    const found = candidates.find(({ root }) => existsSync(personalFile(root, env))) ?? team;
    return found && { ...found, team };
  };
  if (!top || !mainTop) return withSettings([start, ...foldersAround(start, env)]) ?? { root: start, checkout: start };
  const within = withSettings(ancestors(moved(start, top, mainTop)).filter((folder) => isInside(folder, mainTop)));
  if (within) return within;
  const around = withinRepository ? undefined : withSettings(foldersAround(mainTop, env));
  return around ? { ...around, innerRepository: top } : { root: mainTop, checkout: top };
}

/** The tops of the git worktree that a real path lies in and of its main checkout. */
export function worktreeOf(folder: string): { top?: string; mainTop?: string } {
  const top = repositoryTop(folder);
  return { top, mainTop: top && mainCheckout(top) };
}

/** One of the settings' folders, in the worktree that the caller is in. */
export function inCheckout(folder: string, { root, checkout }: Project): string {
  if (folder === root) return checkout;
  if (root === checkout) return folder;
  const { top, mainTop } = worktreeOf(checkout);
  return moved(folder, mainTop, top);
}

/** The top of the git worktree that a real path lies in. */
export function repositoryTop(folder: string): string | undefined {
  return ancestors(existingPart(folder)).find((each) => existsSync(join(each, '.git')));
}

/** Whether a project is the person's home folder. */
export function isHome({ root }: Project, env: Environment): boolean {
  return root === realHome(env);
}

/** The person's settings for this project, outside the repository. */
export function personalFile(root: string, env: Environment): string {
  return join(mirrored(join(settingsFolder(env), 'projects'), root), 'config.json');
}

/** The person's settings for the folders around the project, which hold in it too, and then for the project itself. */
export function personalFiles({ root }: Project, env: Environment): { file: string; folder: string }[] {
  const of = (folder: string): { file: string; folder: string } => ({ file: personalFile(folder, env), folder });
  const around = foldersAround(root, env).map(of);
  return [...around.filter(({ file }) => existsSync(file)).reverse(), of(root)];
}

/** The team's settings: the worktree's own copy if it has one. */
export function teamFile(project: Project): string {
  const { root, checkout } = project.team ?? project;
  const inFolder = (folder: string): string => join(folder, '.orchestrator', 'config.json');
  const onlyInMain = root !== checkout && !existsSync(inFolder(checkout)) && existsSync(inFolder(root));
  return inFolder(onlyInMain ? root : checkout);
}

/**
 * The team's files that hold in a project, outermost first. A repository inside another project keeps that project's
 * file, under its own.
 */
export function teamFiles(project: Project, env: Environment): { file: string; folder: string }[] {
  const { root } = project.team ?? project;
  const top = repositoryTop(root);
  const around = top ? foldersAround(top, env).map((folder) => ({ root: folder, checkout: folder })) : [];
  const outer = around.find((candidate) => existsSync(teamFile(candidate)));
  return [...(outer ? teamFiles(outer, env) : []), { file: teamFile(project), folder: root }];
}

function realHome(env: Environment): string {
  return realPath(homeFolder(env));
}

// Nearest first. They stop short of home, which would otherwise make one project of all the person's work.
function foldersAround(folder: string, env: Environment): string[] {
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
