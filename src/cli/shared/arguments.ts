import { Argument, type Command, InvalidArgumentError, Option } from 'commander';
import { HOST_NAMES } from '../../config/hosts';
import { type Limit, rangeError } from '../../config/limits';
import { LEVELS } from '../../config/schema';
import type { OWN_COMMANDS } from '../../policy/own-command-table';

/** For each subcommand in `OWN_COMMANDS[Group]`, the function that adds its arguments, flags and action. */
export type Subcommands<Group extends 'config' | 'jobs'> = Record<
  keyof (typeof OWN_COMMANDS)[Group]['subcommands'],
  (command: Command) => unknown
>;

export function hostOption(flags = '--host <name>', description = 'the assistant'): Option {
  return new Option(flags, description).choices(HOST_NAMES).argParser(anyCase(HOST_NAMES));
}

export function levelOption(): Option {
  return new Option('--level <level>', 'how firmly to enforce').choices(LEVELS).argParser(anyCase(LEVELS));
}

export function levelArgument(): Argument {
  return new Argument('<level>', 'how firmly to enforce').choices(LEVELS).argParser(anyCase(LEVELS));
}

export function jsonOption(): Option {
  return new Option('--json', 'print JSON');
}

export function numberOption(
  flags: string,
  description: string,
  range: Pick<Limit, 'min' | 'max' | 'isFractional'>,
): Option {
  return new Option(flags, description).argParser((typed) => {
    const value = typed.trim() === '' ? Number.NaN : Number(typed);
    if (value >= range.min && value <= range.max && (range.isFractional || Number.isInteger(value))) return value;
    throw new InvalidArgumentError(`It ${rangeError(range)}.`);
  });
}

/** Makes a command refuse the long flag `option` unless the long flag `partner` is given too. */
export function requirePartner(command: Command, option: string, partner: string): Command {
  const isGiven = (flag: string): boolean =>
    (command.getOptionValueSource(new Option(flag).attributeName()) ?? 'default') !== 'default';
  return command.hook('preAction', () => {
    if (isGiven(option) && !isGiven(partner)) command.error(`error: ${option} needs ${partner}`);
  });
}

function anyCase(choices: readonly string[]): (value: string) => string {
  return (value) => {
    const choice = value.trim().toLowerCase();
    if (choices.includes(choice)) return choice;
    throw new InvalidArgumentError(`Allowed choices are ${choices.join(', ')}.`);
  };
}
