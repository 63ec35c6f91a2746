import { join } from 'node:path';
import type { Environment } from '../common/environment';
import { settingsFolder } from './folders';
import { inCheckout, type Project, personalFiles, teamFiles } from './project';
import type { RuleList } from './rule-syntax';

export interface SettingsFile {
  layer: 'user' | 'team' | 'project';
  file: string;
  /** Where the relative paths in its rules start, in the main checkout. */
  folder: string;
}

/** The positions in `settingsFiles` of the files that hold each rule, by `rules.LIST RULE`. */
export type RuleOrigins = Record<string, number[]>;

export function userFile(env: Environment): string {
  return join(settingsFolder(env), 'config.json');
}

/** The files that a project's settings come from, lowest first. */
export function settingsFiles(project: Project, env: Environment): SettingsFile[] {
  return [
    { layer: 'user', file: userFile(env), folder: project.root },
    ...teamFiles(project, env).map((team) => ({ layer: 'team' as const, ...team })),
    ...personalFiles(project, env).map((personal) => ({ layer: 'project' as const, ...personal })),
  ];
}

/** Tells where a rule's relative path starts. A rule from none of the files starts at the project. */
export function ruleFolderFinder(
  project: Project,
  files: SettingsFile[],
  origins: RuleOrigins,
): (list: RuleList, rule: string) => string[] {
  let folders: string[] | undefined;
  return (list, rule) => {
    const positions = origins[`rules.${list} ${rule}`];
    if (!positions) return [project.checkout];
    folders ??= files.map(({ folder }) => inCheckout(folder, project));
    return [...new Set(folders.filter((_, position) => positions.includes(position)))];
  };
}
