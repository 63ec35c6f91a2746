import type { Command } from 'commander';
import { jsonOption, levelOption } from '../../shared/arguments';
import type { ReplayOptions } from '../replay';

export function replayCommand(program: Command): void {
  program
    .command('replay')
    .description('try the policy on past Claude Code sessions, recording nothing')
    .argument('[files...]', "transcripts; by default this project's own")
    .addOption(levelOption())
    .addOption(jsonOption())
    .action(async (files: string[], options: ReplayOptions) => (await import('../replay')).printReplay(files, options));
}
