import { join } from 'node:path';
import type { Environment } from '../common/environment';
import { settingsFolder } from './folders';
import { inCheckout, type Project, personalFiles, teamFiles } from './project';
import type { RuleList } from './rule-syntax';

export interface SettingsFile {
  layer: 'user' | 'team' | 'project';
  file: string;
  /** The folder, in the main checkout, that relative paths in the file's rules start from. */
  folder: string;
}

/** The `folder` of each file that holds a rule, by the key `rules.LIST RULE`. */
export type RuleOrigins = Record<string, string[]>;

/** The file with the person's settings for all projects. */
export function userFile(env: Environment): string {
  return join(settingsFolder(env), 'config.json');
}

/** The files that a project's settings come from. A later file overrides an earlier one. */
export function settingsFiles(project: Project, env: Environment): SettingsFile[] {
  return [
    { layer: 'user', file: userFile(env), folder: project.root },
    ...teamFiles(project, env).map((team) => ({ layer: 'team' as const, ...team })),
    ...personalFiles(project, env).map((personal) => ({ layer: 'project' as const, ...personal })),
  ];
}

/** Makes a function that gives the folders where a rule's relative path starts. The default is the project's. */
export function ruleFolderFinder(project: Project, origins: RuleOrigins): (list: RuleList, rule: string) => string[] {
  return (list, rule) => (origins[`rules.${list} ${rule}`] ?? [project.root]).map((each) => inCheckout(each, project));
}
