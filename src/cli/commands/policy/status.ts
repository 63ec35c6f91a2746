import type { Command } from 'commander';
import { jsonOption } from '../../shared/arguments';

export function statusCommand(program: Command): void {
  program
    .command('status')
    .description("show this project's level, hooks and latest sessions")
    .addOption(jsonOption())
    .action(async (options: { json?: boolean }) => (await import('../status')).printStatus(options));
}
