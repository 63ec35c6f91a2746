import { isAbsolute } from 'node:path';
import { RULE_TOOLS } from '../policy/rules';
import type { Action, ToolCall } from '../policy/types';
import { analyseCommandLine } from '../shell';

/** The rules that would allow a refused call. */
export function rulesForCall({ tool, action, ruleNames = [] }: ToolCall): string[] {
  if (action.type === 'shell') return rulesForCommand(action.command);
  const path = action.type === 'edit' ? action.paths[0] : undefined;
  return [path ? `${RULE_TOOLS.edit}(${isAbsolute(path) ? '/' : ''}${path})` : (ruleNames[0] ?? tool)];
}

// One for each command in the line that does more than look.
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
