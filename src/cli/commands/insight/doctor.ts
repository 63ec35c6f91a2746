import type { Command } from 'commander';
import { jsonOption } from '../../shared/arguments';
import type { DoctorOptions } from '../doctor';

export function doctorCommand(program: Command): void {
  program
    .command('doctor')
    .description('check that the hook, its settings and its databases work')
    .option('--fix', 'repair what can be repaired safely')
    .addOption(jsonOption())
    .action(async (options: DoctorOptions) => (await import('../doctor')).printDoctor(options));
}
