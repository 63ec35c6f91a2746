import type { Command } from 'commander';
import { UserError } from '../../../errors';
import { plainText } from '../../../text/plain';
import { numberOption } from '../../arguments';
import { print } from '../../output';

export function serveCommand(program: Command): void {
  program
    .command('serve')
    .description('run the coordinator and its REST API in the foreground')
    .addOption(numberOption('--port <n>', 'the port on 127.0.0.1; by default a free one', { min: 0, max: 65_535 }))
    .action(serve);
}

async function serve({ port = 0 }: { port?: number }): Promise<void> {
  const { env } = process;
  const { findCoordinator, retireCoordinator } = await import('../../../coordinator/on-demand');
  const { startCoordinator } = await import('../../../coordinator/start');
  const { keyFile } = await import('../../../coordinator/owner-key');
  const running = await findCoordinator(env);
  const isFree = !running || (await retireCoordinator(running));
  const address = isFree && (await startCoordinator({ port, cwd: process.cwd(), env, isOnDemand: false }));
  if (!address) {
    const where = running ? ` at ${running.url} (process ${running.pid})` : '';
    throw new UserError(`a coordinator is at work${where}. Use that one, or give this one its own ORCHESTRATOR_HOME.`);
  }
  print(address.url);
  const source = env.ORCHESTRATOR_API_KEY
    ? 'ORCHESTRATOR_API_KEY'
    : `the setting orchestrator_api_key or, without it, ${keyFile(env)}`;
  process.stderr.write(plainText(`Send the key as X-API-Key. It is in ${source}\n`));
}
