import { once } from 'node:events';
import { statSync } from 'node:fs';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import { dirname } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { writeAddress } from '../../../src/hook/resident/address';
import { DENIED } from '../../support/person';
import { edit, recordedCalls, residentPerson } from './support';

/** Puts a server of the test's at the published address, as if it had taken the port, with the pid in use again. */
async function takeOver(
  resident: Awaited<ReturnType<typeof residentPerson>>['resident'],
  serve: (caller: Socket) => void,
) {
  const server = createServer((caller) => serve(caller.on('error', () => {}))).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  writeAddress(resident.file, { ...resident, pid: process.pid, port: (server.address() as AddressInfo).port });
}

test('only the person can read the address, and a caller without its secret gets nothing', async () => {
  const { resident } = await residentPerson();
  expect([dirname(resident.file), resident.file].map((path) => statSync(path).mode & 0o777)).toEqual([0o700, 0o600]);
  for (const greeting of [`${'0'.repeat(32)}\0`, `${resident.residentSecret}\0`, 'GET / HTTP/1.1\r\n'.repeat(9)]) {
    const socket = connect(resident.port, '127.0.0.1');
    socket.write(greeting);
    expect(await text(socket)).toBe('');
  }
});

test.each([
  ['returns the greeting', (greeting: string) => `${greeting.slice(0, -1)}\nanswer 2\n{}`],
  ['sends a pattern', () => '*\nanswer 2\n{}'],
  ['stays silent', () => ''],
])('another server on the port that %s learns no payload and gives no verdict', async (_, respond) => {
  const { person, resident } = await residentPerson();
  let heard = '';
  await takeOver(resident, (caller) =>
    caller.on('data', (chunk) => {
      heard += chunk;
      caller.write(respond(String(chunk)));
    }),
  );
  expect(await edit(person)).toMatchObject(DENIED);
  expect(new Set(heard.split('\0'))).toEqual(new Set([resident.callerSecret, '']));
});

test.each([
  ['is cut off', 10],
  ['is cut off', 100_000],
  ['never comes', 10],
])('a call that was recorded but whose answer %s counts once (%d bytes)', async (fate, size) => {
  const { person, resident } = await residentPerson();
  let lost = '';
  await takeOver(resident, (caller) => {
    const real = connect(resident.port, '127.0.0.1').on('error', () => caller.destroy());
    caller.pipe(real).on('data', (chunk) => {
      if (!String(chunk).includes('answer')) return void caller.write(chunk);
      lost = String(chunk);
      if (fate === 'is cut off') caller.end(chunk.subarray(0, 40));
    });
  });
  // The resident takes the address for its own while the secret is, and so stays.
  const reply = await edit(person, {}, 'x'.repeat(size));
  expect(lost).toContain('violation 1/3');
  expect(reply).toMatchObject({ ...DENIED, message: expect.stringContaining('violation 1/3') });
  expect(recordedCalls(person)).toBe(1);
});
