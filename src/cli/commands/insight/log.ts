import type { Command } from 'commander';
import { jsonOption, numberOption } from '../../shared/arguments';
import type { LogOptions } from '../log';

const LIMIT = { min: 1, max: 100_000, fallback: 100 };

export function logCommand(program: Command): void {
  program
    .command('log')
    .description("show the hook's decisions in this project, and what opened a breaker")
    .option('-f, --follow', 'keep printing new decisions')
    .option('--session <id>', 'only this session; the start of its id is enough')
    .addOption(numberOption('-n, --limit <count>', 'how many of the latest to show', LIMIT).default(LIMIT.fallback))
    .addOption(jsonOption())
    .action(async (options: LogOptions) => (await import('../log')).printLog(options));
}
