import { Command } from 'commander';
import { description, version } from '../../package.json';
import { OrchestratorError } from '../client/errors';
import { codeOf, messageOf, UserError } from '../common/errors';
import { OWN_COMMANDS, type OwnCommand } from '../policy/own-command-table';
import { printError } from './terminal/output';

type Name = keyof typeof OWN_COMMANDS;
type Define = (command: Command) => unknown;

/** Each command's file, which adds its arguments, flags and action. Only the one that runs is loaded. */
const FILES: Record<Name, () => Promise<{ define: Define } | { subcommands: Record<string, Define> }>> = {
  install: () => import('./commands/install'),
  uninstall: () => import('./commands/uninstall'),
  enable: () => import('./commands/enable'),
  disable: () => import('./commands/disable'),
  'set-level': () => import('./commands/set-level'),
  'reset-violations': () => import('./commands/reset-violations'),
  status: () => import('./commands/status'),
  config: () => import('./commands/config'),
  explain: () => import('./commands/explain'),
  hook: () => import('./commands/hook'),
  doctor: () => import('./commands/doctor'),
  log: () => import('./commands/log'),
  stats: () => import('./commands/stats'),
  replay: () => import('./commands/replay'),
  statusline: () => import('./commands/statusline'),
  delegate: () => import('./commands/delegate'),
  jobs: () => import('./commands/jobs'),
  serve: () => import('./commands/serve'),
  worker: () => import('./commands/worker'),
  dashboard: () => import('./commands/dashboard'),
};

/** Runs a command line. */
export async function run(args: string[]): Promise<void> {
  // A reader such as `head` may leave before the output ends.
  process.stdout.on('error', (error) => process.exit(codeOf(error) === 'EPIPE' ? 0 : 1));
  const program = new Command('orchestrator').description(description).version(version).showHelpAfterError();
  const typed = args.find((word) => word !== 'help' && !word.startsWith('-'));
  for (const name of Object.keys(FILES) as Name[]) {
    const command = program.command(name).description(OWN_COMMANDS[name].summary);
    if (name === typed) await complete(command, name);
  }
  try {
    await program.parseAsync(args, { from: 'user' });
  } catch (error) {
    const isExpected = error instanceof UserError || codeOf(error) !== undefined;
    const code = error instanceof OrchestratorError ? `${error.code}: ` : '';
    printError(!isExpected && error instanceof Error ? String(error.stack) : code + messageOf(error));
    process.exitCode = 1;
  }
}

async function complete(command: Command, name: Name): Promise<void> {
  const file = await FILES[name]();
  if ('define' in file) return void file.define(command);
  const { subcommands = {} }: OwnCommand = OWN_COMMANDS[name];
  for (const [word, { summary }] of Object.entries(subcommands))
    file.subcommands[word]?.(command.command(word).description(summary));
}
