import type { Finding } from './types';

type Word = string | null;

const CHANGES_POLICY = 'changes the settings, the registration or the violations';
const PERSONS_COMMANDS = new Set([
  'install',
  'uninstall',
  'enable',
  'disable',
  'set-level',
  'reset-violations',
  'hook',
  'config set',
  'config add',
  'config reset',
]);
const GROUPS = new Set(['config']);

/** What one of our own commands means for the policy. A `null` word is computed by the shell. */
export function judgeOwnCommand(words: Word[]): Pick<Finding, 'personsChoice' | 'isDelegation'> {
  const [command, subcommand] = words.filter((word) => !word?.startsWith('-'));
  if (command === undefined || asksForHelp(words)) return {};
  if (command === null || (GROUPS.has(command) && subcommand === null)) {
    return { personsChoice: 'is computed, so it may be one that changes the settings' };
  }
  const name = GROUPS.has(command) ? `${command} ${subcommand}` : command;
  return PERSONS_COMMANDS.has(name) ? { personsChoice: CHANGES_POLICY } : {};
}

// After another option, `--help` may be that option's value.
function asksForHelp(words: Word[]): boolean {
  const firstOption = words.find((word) => word === null || word.startsWith('-'));
  return firstOption === '--help' || firstOption === '-h';
}
