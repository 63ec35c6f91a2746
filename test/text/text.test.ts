import { expect, test } from 'vitest';
import { oneLine, plainText, truncate } from '../../src/text/plain';
import { redact } from '../../src/text/redact';

const filler = 'a1B2'.repeat(8);

test.each([
  `sk-orch-${filler}`,
  `ghp_${filler}`,
  `https://me:${filler}@example.invalid/x`,
  `redis://:${filler}@127.0.0.1`,
  `Authorization: Bearer ${filler}`,
  `DB_PASSWORD="${filler} and more"`,
  `{"api_key": "${filler}"}`,
  `x-api-key: ${filler}`,
  `tool --token ${filler}`,
  `curl -u me:${filler}`,
  `-----BEGIN RSA PRIVATE KEY-----\n${filler}\n-----END RSA PRIVATE KEY-----`,
])('a secret is masked in %s', (text) => {
  expect(redact(text)).not.toContain(filler);
});

test.each(['input_tokens: 1000', 'Unexpected token: }', 'task-runner-with-a-long-name', 'http://127.0.0.1:80/a@b'])(
  'ordinary text stays: %s',
  (text) => expect(redact(text)).toBe(text),
);

test('a known secret is masked whatever its shape', () => {
  expect(redact('it is hunter2hunter2', ['hunter2hunter2'])).toBe('it is [redacted]');
});

test("others' text cannot drive the terminal", () => {
  expect(plainText('\u001b[31mred\u001b[0m\r\u001b]0;title\u0007\u009b\u202e\n\tx')).toBe('red]0;title\n\tx');
  expect(oneLine('a\n\n b', 10)).toBe('a b');
  expect(truncate('a😀😀', 3)).toBe('a…');
});
