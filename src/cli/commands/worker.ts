import { type Command, Option } from 'commander';
import { messageOf } from '../../common/errors';
import { plainText } from '../../common/text/plain';
import { numberOption } from '../shared/arguments';
import { print, printError } from '../terminal/output';

const DEFAULT_CONCURRENCY = 4;

interface Flags {
  queue: string;
  api: string;
  concurrency: number;
}

/** The variable keeps a password out of the list of processes. */
export function queueOption(description: string): Option {
  return new Option('--queue <url>', description).env('ORCHESTRATOR_QUEUE_URL');
}

/** Ends a server that has failed, whose open connections would keep the process alive. */
export function exitWith(error: unknown): never {
  printError(messageOf(error));
  process.exit(1);
}

export function workerCommand(program: Command): void {
  const concurrency = numberOption('--concurrency <n>', 'attempts at once, at each depth', { min: 1, max: 1000 });
  program
    .command('worker')
    .description("run a coordinator's tasks on this machine")
    .addOption(queueOption("the coordinator's Redis").makeOptionMandatory())
    .addOption(new Option('--api <url>', "the coordinator's URL").env('ORCHESTRATOR_API_URL').makeOptionMandatory())
    .addOption(concurrency.default(DEFAULT_CONCURRENCY))
    .action((flags: Flags) => work(flags).catch(exitWith));
}

async function work({ queue, api, concurrency }: Flags): Promise<void> {
  const { runWorker } = await import('../../server/fleet/worker');
  const { keyFor } = await import('../shared/api');
  const tell = (news: string): void => print(plainText(news));
  await runWorker({ queueUrl: queue, apiUrl: api, key: () => keyFor(api), concurrency, env: process.env, tell });
  process.exit(0);
}
