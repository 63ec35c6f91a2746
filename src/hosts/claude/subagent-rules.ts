import type { Environment } from '../../common/environment';
import { valueAt } from '../../config/fields';
import type { Project } from '../../config/project';
import { matchesWildcard, parseRule, type Rule } from '../../config/rule-syntax';
import { coversTool } from '../../policy/rules';
import type { ToolCall } from '../../policy/types';
import { readSettings } from '../shared/settings-file';
import { managedSources } from './managed-settings';
import { permissionsOf, settingsFiles } from './settings';

const SUBAGENT_TOOLS = ['Agent', 'Task'];

/** Whether Claude Code's rules deny or ask about a subagent call, by type or by parameter, as `Agent(model:opus)`. */
export function isRestricted({ action }: ToolCall, project: Project, env: Environment, input: unknown): boolean {
  const folders = [project.root, project.checkout, env.CLAUDE_PROJECT_DIR || project.checkout];
  const files = folders.flatMap((folder) => Object.values(settingsFiles(folder, env))).map(readSettings);
  const managed = managedSources(env).flatMap((source) => source.map(({ settings }) => settings));
  const texts = action.type === 'delegate' && action.agentType ? [action.agentType] : [];
  const covers = (rule: Rule): boolean =>
    coversTool(rule, { tools: SUBAGENT_TOOLS, texts }) ||
    (SUBAGENT_TOOLS.includes(rule.tool) && coversParameter(rule, input));
  return [...files, ...managed]
    .map(permissionsOf)
    .some(({ deny, ask }) => [...deny, ...ask].map(parseRule).some(covers));
}

function coversParameter({ pattern = '' }: Rule, input: unknown): boolean {
  const [name = '', wanted] = pattern.split(/:(.*)/s).map((part) => part.trim());
  const value = valueAt(input, name);
  return wanted !== undefined && value !== undefined && matchesWildcard(wanted, String(value).trim());
}
