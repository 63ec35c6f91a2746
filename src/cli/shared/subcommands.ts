import type { Command } from 'commander';
import type { OWN_COMMANDS } from '../../policy/own-command-table';

/** For each subcommand that the table lists in a group, the function that adds its arguments, flags and action. */
export type Subcommands<Group extends 'config' | 'jobs'> = Record<
  keyof (typeof OWN_COMMANDS)[Group]['subcommands'],
  (command: Command) => unknown
>;
