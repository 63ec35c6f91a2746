import { once } from 'node:events';
import { existsSync, readdirSync, rmSync } from 'node:fs';
import { connect, type Socket } from 'node:net';
import { join } from 'node:path';
import type { Environment } from '../../common/environment';
import { type Address, readAddress, residentFolder } from './address';
import { LOOPBACK, STOP } from './protocol';

const GREETING_TIMEOUT_MS = 1000;

/** Whether the process at an address is running and answers with the resident's secret. */
export async function isAnswering(address: Address | undefined): Promise<boolean> {
  const socket = address && (await greet(address));
  socket?.destroy();
  return socket !== undefined;
}

/** The process id of a resident process that answers, if there is one. */
export async function findResident(env: Environment): Promise<number | undefined> {
  for (const address of addresses(env)) if (await isAnswering(address)) return address.pid;
  return undefined;
}

/** Ends the person's resident processes. The next call from an enabled project starts another. */
export async function dismissResidents(env: Environment): Promise<void> {
  await Promise.all(
    addresses(env).map(async (address) => {
      const socket = await greet(address);
      socket?.write(STOP);
      // A connection reset also means that the process has exited.
      if (socket) await once(socket, 'close').catch(() => {});
    }),
  );
  // A resident process that didn't answer exits when it notices that its address file is gone.
  rmSync(residentFolder(env), { recursive: true, force: true, maxRetries: 3 });
}

function addresses(env: Environment): Address[] {
  const folder = residentFolder(env);
  const names = existsSync(folder) ? readdirSync(folder).filter((name) => !name.endsWith('.input')) : [];
  return names.flatMap((name) => readAddress(join(folder, name)) ?? []);
}

function greet({ pid, port, callerSecret, residentSecret }: Address): Promise<Socket | undefined> {
  return new Promise<Socket | undefined>((resolve) => {
    // Signal 0 sends nothing, and throws if the process is gone or another user's.
    process.kill(pid, 0);
    const socket = connect({ host: LOOPBACK, port, timeout: GREETING_TIMEOUT_MS });
    const giveUp = (): void => void socket.destroy();
    socket.on('timeout', giveUp).on('error', giveUp);
    socket.on('close', () => resolve(undefined));
    socket.once('data', (proof) => (String(proof) === `${residentSecret}\n` ? resolve(socket) : giveUp()));
    socket.write(`${callerSecret}\0`);
  }).catch(() => undefined);
}
