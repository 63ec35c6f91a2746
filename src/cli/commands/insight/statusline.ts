import type { Command } from 'commander';
import { jsonOption } from '../../shared/arguments';

export function statuslineCommand(program: Command): void {
  program
    .command('statusline')
    .description("print one line for Claude Code's status line")
    .addOption(jsonOption())
    .action(async (options: { json?: boolean }) => (await import('../statusline')).printStatusLine(options));
}
