import { describeProblem, type LoadedSettings, loadSettings } from '../../config/layers';
import { findProject, type Project } from '../../config/project';
import type { Settings } from '../../config/schema';
import { LEVEL_EFFECTS } from '../../policy/messages';
import { colours, print, printWarning } from '../terminal/output';

/** The project that the command was started in. */
export function projectHere(): Project {
  return findProject(process.cwd(), process.env);
}

/** The project whose settings a command should change. The search never goes above the current git repository. */
export function projectToChange(): Project {
  return findProject(process.cwd(), process.env, { withinRepository: true });
}

/** A project's settings, with a warning for each file or entry that had to be left out. */
export function settingsOf(project: Project): LoadedSettings {
  const loaded = loadSettings(project, process.env);
  for (const problem of loaded.problems) printWarning(describeProblem(problem));
  return loaded;
}

export function printLevel({ level }: Settings): void {
  print(`Level ${colours.bold(level)}. ${LEVEL_EFFECTS[level]}`);
}
