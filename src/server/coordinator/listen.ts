import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { Server } from 'node:http';
import { type AddressInfo, isIPv6 } from 'node:net';
import { messageOf, UserError } from '../../common/errors';

const LOOPBACK = '127.0.0.1';

/** Where and how the API is served. */
export interface Listening {
  port: number;
  host?: string;
  /** PEM files. */
  tlsCert?: string;
  tlsKey?: string;
}

/** Whether a host name or address, from a flag or a URL, can be reached only from this machine. */
export function isLoopback(host: string): boolean {
  return [LOOPBACK, 'localhost', '::1', '[::1]'].includes(host);
}

/** Refuses flags that would send keys and code over a network unencrypted. */
export function checkListening({ host = LOOPBACK, tlsCert, tlsKey }: Listening): void {
  if (!tlsCert !== !tlsKey) throw new UserError('--tls-cert and --tls-key go together');
  if (!tlsCert && !isLoopback(host))
    throw new UserError('--host: any address other than 127.0.0.1, ::1 or localhost needs --tls-cert and --tls-key');
}

/** Starts listening, and returns the server's URL. */
export async function listen(server: Server, { port, host = LOOPBACK, tlsCert }: Listening): Promise<string> {
  try {
    await once(server.listen(port, host), 'listening');
  } catch (error) {
    throw new UserError(`cannot listen on port ${port}: ${messageOf(error)}`);
  }
  const name = isIPv6(host) ? `[${host}]` : host;
  return `${tlsCert ? 'https' : 'http'}://${name}:${(server.address() as AddressInfo).port}`;
}

/**
 * Listens on the address that the person asked for (`shown`). Local commands and tasks may not know the certificate's
 * name or trust its issuer, so they get plain HTTP on another port of 127.0.0.1 (`local`).
 */
export async function listenForAll(server: Server, listening: Listening): Promise<{ local: string; shown: string }> {
  const { host = LOOPBACK, tlsCert, tlsKey } = listening;
  if (!tlsCert && host === LOOPBACK) {
    const url = await listen(server, listening);
    return { local: url, shown: url };
  }
  const outer = tlsCert && tlsKey ? await secureServer(tlsCert, tlsKey) : new Server();
  outer.requestTimeout = server.requestTimeout;
  outer.on('request', (request, response) => server.emit('request', request, response));
  const local = await listen(server, { port: 0 });
  return { local, shown: await listen(outer, listening) };
}

async function secureServer(certFile: string, keyFile: string): Promise<Server> {
  const { createServer } = await import('node:https');
  try {
    return createServer({ cert: readFileSync(certFile), key: readFileSync(keyFile) });
  } catch (error) {
    throw new UserError(`--tls-cert and --tls-key cannot be used: ${messageOf(error)}`);
  }
}
