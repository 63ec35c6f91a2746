import { RULE_TOOLS } from '../policy/rules';
import { analyseCommandLine } from '../shell';

/** The rules that would allow a refused shell line: one for each command in it that does more than look. */
export function rulesForCommand(command: string): string[] {
  const commands = analyseCommandLine(command).filter((part) => part.spellings.length > 0);
  const working = commands.filter((part) => part.verdict.class === 'blocked');
  const texts = working.length > 0 ? working.map((part) => part.spellings[0]?.join(' ')) : [command];
  return texts.map((text) => `${RULE_TOOLS.shell}(${text})`);
}

/** Whether a shell line may change files. */
export function mayChangeFiles(command: string): boolean {
  return analyseCommandLine(command).some(({ verdict }) => verdict.class === 'blocked' && verdict.role !== 'tester');
}
