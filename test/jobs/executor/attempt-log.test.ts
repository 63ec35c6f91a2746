import { expect, test } from 'vitest';
import { AttemptLog } from '../../../src/jobs/executor/attempt-log';

const MIB = 1024 * 1024;
const SECRET = 'of-no-known-shape';
const lines = (count: number) => Array.from({ length: count }, (_, n) => `line ${n}\n`).join('');

/** The log as it is before and after the end. */
function logged(text: string, chunk = 4096) {
  let all = '';
  const log = new AttemptLog({ MY_TOKEN: SECRET }, (event) => {
    if (event.type === 'log') all += event.text;
  });
  for (let start = 0; start < text.length; start += chunk) log.write(text.slice(start, start + chunk));
  const live = all;
  log.close();
  return { live, all };
}

test.each([
  ['a long line', `${'x '.repeat(100_000)}\n`],
  ['a certificate that is never closed', '-----BEGIN CERTIFICATE-----\n'],
  ['a mention of a key', 'it starts with -----BEGIN PRIVATE KEY-----.\n'],
])('nothing is lost or held back after %s', (_, start) => {
  const text = start + lines(20_000);
  expect(logged(text).live === text).toBe(true);
});

test.each([4096, 3 * MIB])('a huge line keeps its first MiB and its end, in chunks of %i', (chunk) => {
  const text = `start ${'x '.repeat(MIB)}end`;
  const [head, note, tail] = logged(text, chunk).all.split('\n');
  expect([head === text.slice(0, MIB), tail === text.slice(-64 * 1024)]).toEqual([true, true]);
  expect(note).toBe(`[about ${text.length - head.length - tail.length} characters left out]`);
});

test('neither cut shows a piece of a secret', () => {
  expect(logged(`${SECRET} `.repeat(100_000)).all).not.toMatch(/of-|shape/);
});

test('a key that arrives character by character is masked', () => {
  const key = `-----BEGIN EC PRIVATE KEY-----\nProc-Type: 4,ENCRYPTED\n\n${'a1B2'.repeat(16)}\n-----END EC PRIVATE KEY-----`;
  expect(logged(`before\n${key}\nafter\n`, 1).live).toBe('before\n[redacted]\nafter\n');
});
