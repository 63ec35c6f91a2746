import { join } from 'node:path';
import { type Environment, homeFolder } from '../../common/environment';
import { readJsonObject, readTextFile } from '../../common/files/json-file';
import { expandPath } from '../../common/files/paths';
import { valueAt } from '../../config/fields';
import type { Project } from '../../config/project';
import type { ToolCall } from '../../policy/types';
import { filesAt } from '../shared/paths';

const ADMIN_POLICIES = ['/etc/gemini-cli/policies', '/Library/Application Support/GeminiCli/policies'];

/** The folder that Gemini treats as the person's home. */
export function geminiHome(env: Environment): string {
  return env.GEMINI_CLI_HOME || homeFolder(env);
}

/** The settings file below a home or a project. */
export function settingsFile(folder: string): string {
  return join(folder, '.gemini', 'settings.json');
}

/** The files and folders with the person's own policies. `policyPaths` in the settings replaces the default folder. */
export function policyPaths(settings: unknown, env: Environment): string[] {
  const listed = [valueAt(settings, 'policyPaths') ?? []].flat().map(String);
  return listed.length > 0 ? listed : [join(geminiHome(env), '.gemini', 'policies')];
}

/** Whether Gemini's own rules may deny or ask about a subagent call. Any rule that names the tool or agent counts. */
export function isRestricted({ tool, action }: ToolCall, project: Project, env: Environment): boolean {
  const names = [tool, action.type === 'delegate' ? (action.agentType ?? tool) : tool];
  try {
    const settings = [geminiHome(env), project.checkout].map((folder) => readJsonObject(settingsFile(folder)));
    const paths = [...ADMIN_POLICIES, ...settings.flatMap((each) => policyPaths(each, env))];
    const files = paths.flatMap((path) => filesAt(expandPath(path, project.checkout, homeFolder(env)), '.toml'));
    const texts = [
      ...files.map(readTextFile),
      ...settings.map(({ tools }) => JSON.stringify(valueAt(tools, 'exclude'))),
    ];
    return texts.some((text) => names.some((name) => text?.includes(name)));
  } catch {
    return true;
  }
}
