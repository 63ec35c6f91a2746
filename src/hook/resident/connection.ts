import { timingSafeEqual } from 'node:crypto';
import type { Socket } from 'node:net';
import type { Address } from './address';
import { type Call, formatReply, PATIENCE_MS, parseCall, STOP } from './protocol';

/** What a connection may ask of the resident process, once the caller has shown its secret. */
export interface Resident {
  address: Address;
  /** Exits if this process should no longer answer. */
  checkWanted(): void;
  answer(call: Call): Promise<string | undefined>;
  exit(): void;
}

/** Serves one caller. A stranger gets no byte. */
export function serveConnection(socket: Socket, resident: Resident): void {
  const greeting = Buffer.from(`${resident.address.callerSecret}\0`);
  const deadline = setTimeout(() => socket.destroy(), 2 * PATIENCE_MS);
  let provedAt: number | undefined;
  let received: Buffer = Buffer.alloc(0);

  const onGreeting = (): void => {
    if (received.length < greeting.length) return;
    if (received.length > greeting.length || !timingSafeEqual(received, greeting)) return void socket.destroy();
    resident.checkWanted();
    received = Buffer.alloc(0);
    provedAt = performance.now();
    socket.write(`${resident.address.residentSecret}\n`);
  };

  const onCall = (since: number): void => {
    if (received.length === STOP.length && received.toString() === STOP) resident.exit();
    // This process was held up, and the caller has gone on without it.
    if (performance.now() - since > PATIENCE_MS) return void socket.destroy();
    const call = parseCall(received);
    // Bash holds back the rest of a call until TCP acknowledges this part, which takes 40 ms with nothing to send.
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
