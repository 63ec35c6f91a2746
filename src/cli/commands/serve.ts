import type { Command } from 'commander';
import { UserError } from '../../common/errors';
import { plainText } from '../../common/text/plain';
import type { Listening } from '../../server/coordinator/listen';
import { numberOption, requirePartner } from '../shared/arguments';
import { print } from '../terminal/output';
import { exitWith, queueOption } from './worker';

// Short of the time that an agent's hook waits for the coordinator.
const DEFAULT_LEASE_SECONDS = 20;

interface Flags extends Partial<Listening> {
  queue?: string;
  leaseSeconds: number;
}

export function serveCommand(program: Command): void {
  const lease = numberOption('--lease-seconds <n>', 'the silence after which a remote worker is lost', {
    min: 1,
    max: 3600,
    isFractional: true,
  });
  requirePartner(program.command('serve'), '--lease-seconds', '--queue')
    .description('run the coordinator and its REST API in the foreground')
    .addOption(numberOption('--port <n>', 'the port; by default a free one', { min: 0, max: 65_535 }))
    .option('--host <address>', 'the address to listen on, in place of 127.0.0.1')
    .option('--tls-cert <file>', "the server's certificate chain, in PEM")
    .option('--tls-key <file>', 'its private key, in PEM')
    .addOption(queueOption('hand tasks to `orchestrator worker` processes through this Redis'))
    .addOption(lease.default(DEFAULT_LEASE_SECONDS))
    .action((flags: Flags) => serve(flags).catch(exitWith));
}

async function serve({ port = 0, queue, leaseSeconds, ...listening }: Flags): Promise<void> {
  const { env } = process;
  (await import('../../server/coordinator/listen')).checkListening({ port, ...listening });
  const joinFleet = queue
    ? await (await import('../../server/fleet/coordinator')).connectFleet(queue, leaseSeconds)
    : undefined;
  const { findCoordinator, retireCoordinator } = await import('../../server/coordinator/on-demand');
  const { startCoordinator } = await import('../../server/coordinator/start');
  const { keyFile } = await import('../../server/coordinator/owner-key');
  const running = await findCoordinator(env);
  const isFree = !running || (await retireCoordinator(running));
  const options = { ...listening, port, cwd: process.cwd(), env, isOnDemand: false, joinFleet };
  const url = isFree && (await startCoordinator(options));
  if (!url) {
    const where = running ? ` at ${running.url} (process ${running.pid})` : '';
    throw new UserError(`a coordinator is at work${where}. Use that one, or give this one its own ORCHESTRATOR_HOME.`);
  }
  print(url);
  const source = env.ORCHESTRATOR_API_KEY
    ? 'ORCHESTRATOR_API_KEY'
    : `the setting orchestrator_api_key or, without it, ${keyFile(env)}`;
  process.stderr.write(plainText(`Send the key as X-API-Key. It is in ${source}\n`));
}
