import type { Command } from 'commander';
import { DEFAULT_HOST, type HostName } from '../../config/hosts';
import { hostOption } from '../shared/arguments';

export function hookCommand(program: Command): void {
  program
    .command('hook')
    .description('judge one tool call on standard input (hosts run this)')
    .addOption(hostOption().default(DEFAULT_HOST))
    .action(async ({ host }: { host: HostName }) => {
      await (await import('../../hook/stdio')).answerOnStdio(host);
    });
}
