import { isAbsolute } from 'node:path';
import { RULE_TOOLS } from '../../../policy/rules';
import { analyseCommandLine } from '../../../policy/shell';
import type { Action, ToolCall } from '../../../policy/types';

/** The rules that would allow a refused call. */
export function rulesForCall({ tool, action, ruleNames = [] }: ToolCall): string[] {
  if (action.type === 'shell') return rulesForCommand(action.command);
  const forPath = (name: string, path: string): string => `${name}(${isAbsolute(path) ? '/' : ''}${path})`;
  if (action.type === 'edit' && action.paths.length > 0)
    return action.paths.map((path) => forPath(RULE_TOOLS.edit, path));
  if (action.type === 'lookup' && action.path) return [forPath(RULE_TOOLS.read, action.path)];
  const name = ruleNames[0] ?? tool;
  const url = action.type === 'lookup' ? action.url : undefined;
  return [url && URL.canParse(url) ? `${name}(domain:${new URL(url).hostname})` : name];
}

// One rule for each command in the line that does more than read.
function rulesForCommand(command: string): string[] {
  const commands = analyseCommandLine(command).filter((part) => part.spellings.length > 0);
  const working = commands.filter((part) => part.verdict.class === 'blocked');
  const texts = working.length > 0 ? working.map((part) => part.spellings[0]?.join(' ')) : [command];
  return texts.map((text) => `${RULE_TOOLS.shell}(${text})`);
}

/** Whether a call may change files. */
export function mayChangeFiles(action: Action): boolean {
  if (action.type !== 'shell') return action.type === 'edit';
  return analyseCommandLine(action.command).some(
    ({ verdict }) => verdict.class === 'blocked' && verdict.role !== 'tester',
  );
}
