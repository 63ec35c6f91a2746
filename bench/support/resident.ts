import { randomUUID } from 'node:crypto';
import { connect } from 'node:net';
import type { Address } from '../../src/hook/resident/address';
import { LOOPBACK } from '../../src/hook/resident/protocol';
import type { Scratch } from '../../test/support/scratch';

/** One call in the launcher's words, without the cost of starting a shell. */
export function callOverSocket({ port, callerSecret }: Address, person: Scratch, payload: string): Promise<string> {
  const fields = ['claude', randomUUID(), person.project, '', payload, 1, `HOME=${person.home}`, ''];
  return new Promise((resolve, reject) => {
    const socket = connect(port, LOOPBACK).on('error', reject);
    socket.write(`${callerSecret}\0`);
    socket.once('data', () => {
      socket.write(fields.join('\0'));
      socket.once('data', (reply) => {
        // A reset frees the port at once; 100,000 lingering ones would use up all there are.
        socket.resetAndDestroy();
        resolve(String(reply));
      });
    });
  });
}
