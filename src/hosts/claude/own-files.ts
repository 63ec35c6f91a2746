import { extname, join } from 'node:path';
import { type Environment, homeFolder } from '../../common/environment';
import { expandPath, realPath } from '../../common/files/paths';
import type { Project } from '../../config/project';
import type { FileAccess } from '../../policy/types';
import { pathBelow } from '../shared/paths';
import { readSettings } from '../shared/settings-file';
import { claudeFolder, settingsFiles } from './settings';

const MEMORY = /^[^/]+\/memory(?:\/|$)/;
const SAVED_RESULT = /^[^/]+\/[^/]+\/(?:tool-results|subagents)\/./;
const TASK_OUTPUT = /^claude(?:-\d+)?\/[^/]+\/(?:[^/]+\/)?tasks\/[^/]+\.output$/;

/** Whether a path is a plan or memory file or, for reading, the result of a subagent or a background command. */
export function isOwnFile(path: string, access: FileAccess, project: Project, env: Environment): boolean {
  const real = realPath(path);
  const below = (folder: string): string => pathBelow(folder, real);
  const inProjects = below(join(claudeFolder(env), 'projects'));
  if (access === 'read') {
    const temporaryFolders = [env.CLAUDE_CODE_TMPDIR, env.TMPDIR, env.TEMP, '/tmp'];
    if (SAVED_RESULT.test(inProjects)) return true;
    if (temporaryFolders.some((folder) => folder && TASK_OUTPUT.test(below(folder)))) return true;
  }
  // Only Markdown files count, or a `plansDirectory` of "." would exempt every file in the project.
  const isNote = extname(real) === '.md';
  if (!isNote && extname(real) !== '') return false;
  if (MEMORY.test(inProjects)) return true;
  return noteFolders(project, env).some((folder) => (isNote ? below(folder) !== '' : real === realPath(folder)));
}

function noteFolders(project: Project, env: Environment): string[] {
  const folder = env.CLAUDE_PROJECT_DIR || project.checkout;
  const settings = Object.assign({}, ...Object.values(settingsFiles(folder, env)).map(readSettings));
  const moved = [settings.plansDirectory, settings.autoMemoryDirectory]
    .filter((setting): setting is string => typeof setting === 'string' && setting !== '')
    .map((setting) => expandPath(setting, folder, homeFolder(env)));
  return [join(claudeFolder(env), 'plans'), ...moved];
}
