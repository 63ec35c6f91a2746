import { type Command, Option } from 'commander';
import { LIMITS, MAX_DEPTH } from '../../../config/limits';
import { hostOption, jsonOption, numberOption } from '../../shared/arguments';
import type { DelegateOptions } from '../delegate';

export function delegateCommand(program: Command): void {
  const limitOptions = [
    ...[...LIMITS].map(([key, limit]) => ({
      key,
      option: numberOption(`${limit.flag} <n>`, `${limit.help} (${key})`, limit),
    })),
    {
      key: 'current_depth',
      option: numberOption('--current-depth <n>', 'the depth to start at', { min: 0, max: MAX_DEPTH }),
    },
  ];
  const command = program
    .command('delegate')
    .description('have a job do a request, wait, and print a short result')
    .argument('<request>', 'what to do; - reads it from standard input')
    .option('--tasks <file>', 'a JSON list of tasks')
    .option('--plan', 'have a read-only agent split the request')
    .addOption(hostOption('--agent <host>', 'the assistant that does the work'))
    .option('--model <model>', "the agents' model")
    .option('--allow <rule>', 'let agents also do this, such as "Bash(npm test:*)"; repeatable', collect)
    .option('--read-only', 'agents may only read')
    .option('--in-place', 'work in this folder itself, not in workspaces')
    .addOption(new Option('--apply', 'bring the changes into your tree if the job completes').conflicts('detach'))
    .option('--detach', "print the job's id and don't wait")
    .addOption(jsonOption())
    .addOption(new Option('--session <id>').hideHelp())
    .addOption(new Option('--idempotency-key <key>').hideHelp());
  for (const { option } of limitOptions) command.addOption(option.helpGroup('Limits:'));
  command.action(async (request: string, options: DelegateOptions) => {
    const limits = limitOptions.map(({ key, option }): [string, unknown] => [
      key,
      command.getOptionValue(option.attributeName()),
    ]);
    await (await import('../delegate')).delegate(request, options, limits);
  });
}

function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}
