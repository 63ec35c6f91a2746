import { Command } from 'commander';
import { description, version } from '../../package.json';
import { OrchestratorError } from '../client/errors';
import { codeOf, messageOf, UserError } from '../common/errors';
import { OWN_COMMANDS, type OwnCommand } from '../policy/own-command-table';
import { printError } from './terminal/output';

type Define = (command: Command) => unknown;
/** A file in commands/ exports a function that adds its arguments, flags and action, or one for each subcommand. */
type CommandFile = { define: Define } | { subcommands: Record<string, Define> };

/** Runs a command line. */
export async function run(args: string[]): Promise<void> {
  // A reader such as `head` may close the pipe before the output ends, which is not an error.
  process.stdout.on('error', (error) => process.exit(codeOf(error) === 'EPIPE' ? 0 : 1));
  const program = new Command('orchestrator').description(description).version(version).showHelpAfterError();
  const typed = args.find((word) => word !== 'help' && !word.startsWith('-'));
  for (const [name, { summary, subcommands }] of Object.entries<OwnCommand>(OWN_COMMANDS)) {
    const command = program.command(name).description(summary);
    if (name === typed) await loadCommand(command, subcommands);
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

// Only the file of the command that runs is loaded. esbuild bundles every file that the path can match.
async function loadCommand(command: Command, subcommands: OwnCommand['subcommands'] = {}): Promise<void> {
  const file: CommandFile = await import(`./commands/${command.name()}.ts`);
  if ('define' in file) return void file.define(command);
  for (const [word, { summary }] of Object.entries(subcommands))
    file.subcommands[word]?.(command.command(word).description(summary));
}
