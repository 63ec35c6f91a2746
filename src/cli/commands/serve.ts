import type { Command } from 'commander';
import { plainText } from '../../common/text/plain';
import type { Listening } from '../../server/coordinator/listen';
import { keyFile } from '../../server/coordinator/owner-key';
import { numberOption, requirePartner } from '../shared/arguments';
import { exitWith, queueOption, servers } from '../shared/servers';
import { print } from '../terminal/output';

// Shorter than the total time that a worker's hook waits for the coordinator.
const DEFAULT_LEASE_SECONDS = 20;

interface Flags extends Partial<Listening> {
  queue?: string;
  leaseSeconds: number;
}

export function define(command: Command): void {
  const lease = numberOption('--lease-seconds <n>', 'the silence after which a remote worker is lost', {
    min: 1,
    max: 3600,
    isFractional: true,
  });
  requirePartner(command, '--lease-seconds', '--queue')
    .addOption(numberOption('--port <n>', 'the port; by default a free one', { min: 0, max: 65_535 }))
    .option('--host <address>', 'the address to listen on, in place of 127.0.0.1')
    .option('--tls-cert <file>', "the server's certificate chain, in PEM")
    .option('--tls-key <file>', 'its private key, in PEM')
    .addOption(queueOption('hand tasks to `orchestrator worker` processes through this Redis'))
    .addOption(lease.default(DEFAULT_LEASE_SECONDS))
    .action((flags: Flags) => serve(flags).catch(exitWith));
}

async function serve({ port = 0, ...flags }: Flags): Promise<void> {
  const { env } = process;
  print(await servers().serve({ ...flags, port, cwd: process.cwd(), env }));
  const source = env.ORCHESTRATOR_API_KEY
    ? 'ORCHESTRATOR_API_KEY'
    : `the setting orchestrator_api_key or, without it, ${keyFile(env)}`;
  process.stderr.write(plainText(`Send the key as X-API-Key. It is in ${source}\n`));
}
