import { type Command, Option } from 'commander';
import { jsonOption, numberOption, requirePartner } from '../../shared/arguments';

type Actions = typeof import('../jobs');

export function jobsCommand(program: Command): void {
  const jobs = program.command('jobs').description('look at, wait for, cancel and apply jobs');
  const subcommand = (name: keyof Actions, operands: string, description: string): Command =>
    jobs
      .command(`${name} ${operands}`.trim())
      .description(description)
      .addOption(jsonOption())
      .action(async (...args) => Reflect.apply((await import('../jobs'))[name], undefined, args));
  const ofOneTask = (command: Command): Command =>
    requirePartner(command, '--attempt', '--task')
      .option('--task <id>', "only this task's")
      .addOption(numberOption('--attempt <n>', "only this attempt's, with --task", { min: 1, max: 1e6 }));

  subcommand('list', '', "this project's jobs, newest first")
    .option('--all', 'those of every project')
    .addOption(numberOption('--limit <n>', 'how many', { min: 1, max: 200 }))
    .option('--cursor <id>', 'start after this job');
  subcommand('show', '<id>', "a job's results in full");
  subcommand('wait', '<id>', 'wait for a job, and print a short result');
  subcommand('tree', '<id>', "a job's organisation chart").addOption(
    new Option('--format <format>', 'how to draw it').choices(['text', 'mermaid']).default('text').conflicts('json'),
  );
  ofOneTask(subcommand('logs', '<id>', "what a job's workers printed"));
  subcommand('cancel', '<id>', 'stop a job and all below it');
  subcommand('retry', '<id>', "run a failed job's unfinished tasks again").option('--detach', "don't wait");
  ofOneTask(subcommand('diff', '<id>', "a job's patch, then what unfinished work changed"));
  ofOneTask(subcommand('apply', '<id>', "bring a job's changes into your tree, wholly or not at all"));
  subcommand('discard', '<id>', "mark a job's changes as not wanted");
  subcommand('prune', '', 'remove the runs that have ended, of every project')
    .addOption(numberOption('--older-than <days>', 'only older ones', { min: 0, max: 1e6, isFractional: true }))
    .option('--unapplied', 'also those whose changes were never applied');
}
