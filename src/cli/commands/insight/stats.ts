import type { Command } from 'commander';
import { jsonOption, numberOption } from '../../shared/arguments';

const DAYS_KEPT = 30;

export function statsCommand(program: Command): void {
  program
    .command('stats')
    .description('count delegations, lookups and violations by day, and list the calls most often denied')
    .addOption(numberOption('--days <count>', 'how far to look back', { min: 1, max: DAYS_KEPT }).default(DAYS_KEPT))
    .addOption(jsonOption())
    .action(async (options: { days: number; json?: boolean }) => (await import('../stats')).printStats(options));
}
