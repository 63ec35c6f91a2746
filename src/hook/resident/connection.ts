import { timingSafeEqual } from 'node:crypto';
import type { Socket } from 'node:net';
import type { Address } from './address';
import { type Call, formatReply, LAUNCHER_TIMEOUT_MS, parseCall, STOP } from './protocol';

/** What a connection may ask of the resident process, once the caller has shown its secret. */
export interface Resident {
  address: Address;
  /** Exits if the package has been upgraded or removed since this process started. */
  exitIfOutdated(): void;
  answer(call: Call): Promise<string | undefined>;
  exit(): void;
}

/** Serves one connection. Nothing is sent to a caller that lacks the secret. */
export function serveConnection(socket: Socket, resident: Resident): void {
  const greeting = Buffer.from(`${resident.address.callerSecret}\0`);
  const deadline = setTimeout(() => socket.destroy(), 2 * LAUNCHER_TIMEOUT_MS);
  let provedAt: number | undefined;
  let received: Buffer = Buffer.alloc(0);

  const onGreeting = (): void => {
    if (received.length < greeting.length) return;
    if (received.length > greeting.length || !timingSafeEqual(received, greeting)) return void socket.destroy();
    resident.exitIfOutdated();
    received = Buffer.alloc(0);
    provedAt = performance.now();
    socket.write(`${resident.address.residentSecret}\n`);
  };

  const onCall = (since: number): void => {
    if (received.length === STOP.length && received.toString() === STOP) resident.exit();
    // This process was delayed for so long that the launcher has already taken the cold path.
    if (performance.now() - since > LAUNCHER_TIMEOUT_MS) return void socket.destroy();
    const call = parseCall(received);
    // Bash's socket sends the rest of a call only once TCP acknowledges this part. Sending a space avoids a 40 ms
    // delay.
    if (!call) return void socket.write(' ');
    void resident.answer(call).then((reply) => socket.end(formatReply(reply)));
  };

  socket.on('data', (chunk) => {
    received = received.length === 0 ? chunk : Buffer.concat([received, chunk]);
    if (provedAt === undefined) onGreeting();
    else onCall(provedAt);
  });
  socket.on('error', () => socket.destroy());
  socket.on('close', () => clearTimeout(deadline));
}
