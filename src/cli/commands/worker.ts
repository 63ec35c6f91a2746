import { type Command, Option } from 'commander';
import { plainText } from '../../common/text/plain';
import { keyFor } from '../shared/api';
import { numberOption } from '../shared/arguments';
import { exitWith, queueOption, servers } from '../shared/servers';
import { print } from '../terminal/output';

const DEFAULT_CONCURRENCY = 4;

interface Flags {
  queue: string;
  api: string;
  concurrency: number;
}

export function define(command: Command): void {
  const concurrency = numberOption('--concurrency <n>', 'attempts at once, at each depth', { min: 1, max: 1000 });
  command
    .addOption(queueOption("the coordinator's Redis").makeOptionMandatory())
    .addOption(new Option('--api <url>', "the coordinator's URL").env('ORCHESTRATOR_API_URL').makeOptionMandatory())
    .addOption(concurrency.default(DEFAULT_CONCURRENCY))
    .action((flags: Flags) => work(flags).catch(exitWith));
}

async function work({ queue, api, concurrency }: Flags): Promise<void> {
  const log = (message: string): void => print(plainText(message));
  await servers().work({ queueUrl: queue, apiUrl: api, key: () => keyFor(api), concurrency, env: process.env, log });
  process.exit(0);
}
