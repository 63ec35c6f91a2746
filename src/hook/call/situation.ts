import { type Environment, homeFolder } from '../../common/environment';
import { expandPath, isInside, moved, realPath } from '../../common/files/paths';
import { ruleFolderFinder } from '../../config/files';
import type { HostName } from '../../config/hosts';
import { describeProblem, loadSettings } from '../../config/layers';
import { findProject, type Project, repositoryTop, worktreeOf } from '../../config/project';
import { HOOK_ADAPTERS } from '../../hosts/hook-adapters';
import type { Caller } from '../../hosts/shared/types';
import type { ClassifyContext } from '../../policy/classify';
import type { Places } from '../../policy/types';
import { settingsOn } from './hidden-subagents';

/** The project that a call belongs to, with everything that the policy needs to classify the call. */
export interface Situation extends ClassifyContext {
  project: Project;
  /** What is wrong with the settings files. */
  problems: string[];
}

/** Finds the caller's project and reads its settings. A known session stays in `sessionProject` after a `cd`. */
export function situationOf(
  host: HostName,
  caller: Caller,
  cwd: string,
  env: Environment,
  sessionProject?: Project,
): Situation {
  const here = findProject(cwd, env);
  const started = caller.startFolder && caller.startFolder !== cwd ? findProject(caller.startFolder, env) : here;
  const at = (found: Project): Situation => {
    const project = withTeamOf(started, found);
    const { settings, problems, sources, ruleOrigins } = loadSettings(project, env);
    const ruleFolders = ruleFolderFinder(project, ruleOrigins);
    const isSwitchedOff = !settings.enabled && sources.has('enabled');
    return {
      project,
      settings: settingsOn(host, settings),
      problems: isSwitchedOff ? [] : problems.map(describeProblem),
      places: { ...placesOf(host, project, cwd, env), ruleFolders },
      acceptsEdits: caller.acceptsEdits,
    };
  };
  // Within the same project, the caller may have moved to another worktree.
  if (sessionProject) return at(sessionProject.root === here.root ? here : sessionProject);
  if (started.root === here.root) return at(here);
  const atStart = at(started);
  return atStart.settings.enabled ? atStart : at(here);
}

// A `cd` within the project must not bring another team's file into force.
function withTeamOf(started: Project, project: Project): Project {
  const hasMoved = started.root === project.root && started.team?.root !== project.team?.root;
  return hasMoved ? { ...project, team: started.team } : project;
}

function placesOf(host: HostName, project: Project, cwd: string, env: Environment): Omit<Places, 'ruleFolders'> {
  const home = homeFolder(env);
  return {
    root: project.checkout,
    home,
    innerRepository: project.innerRepository,
    namesOf: pathNamesFinder(project, cwd),
    resolve(path) {
      const absolute = expandPath(path, cwd, home);
      // The project's folder is a real path, and the call may have reached it through a link.
      const real = isInside(absolute, project.checkout) ? absolute : realPath(absolute);
      return isInside(real, project.checkout) ? real : absolute;
    },
    isInRepository: (folder) => repositoryTop(realPath(expandPath(folder, cwd, home))) !== undefined,
    isOrchestratorFile: (path, access) => HOOK_ADAPTERS[host].isOwnFile(path, access, project, env),
  };
}

// Gives a path also as its real path in the main checkout, which is how the rules of an enclosing project name it.
function pathNamesFinder({ root, checkout }: Project, cwd: string): Places['namesOf'] {
  let worktree: ReturnType<typeof worktreeOf> | undefined;
  return (path) => {
    worktree ??= worktreeOf(root === checkout ? realPath(cwd) : checkout);
    const name = moved(isInside(path, checkout) ? path : realPath(path), worktree.top, worktree.mainTop);
    return name === path ? [path] : [path, name];
  };
}
