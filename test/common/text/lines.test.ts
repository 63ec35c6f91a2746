import { Readable } from 'node:stream';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { forEachLine } from '../../../src/common/text/lines';
import { newPerson } from '../../support/person';

test('lines end at LF alone, wherever the chunks do', async () => {
  const line = fc.string({ unit: fc.constantFrom('a', 'é', '😀', '\r', '\u2028', '\u2029', '\u0085'), minLength: 1 });
  const property = fc.asyncProperty(fc.array(line), fc.integer({ min: 1, max: 9 }), async (lines, size) => {
    const bytes = Buffer.from(lines.join('\n'));
    const chunks = Array.from({ length: Math.ceil(bytes.length / size) }, (_, at) =>
      bytes.subarray(at * size, (at + 1) * size),
    );
    const read = [];
    await forEachLine(Readable.from(chunks, { objectMode: false }), (each) => read.push(each));
    expect(read).toEqual(lines);
  });
  await fc.assert(property, { seed: 1 });
});

test('explain --jsonl gives one answer for each line', async () => {
  const person = newPerson();
  const payload = (command: string) => JSON.stringify(person.payload('Bash', { command }));
  const input = `${payload('npm test # \u2028 \u2029')}\r\n${payload('npm test').replace(',', ',\r')}`;
  const { stdout } = await person.cli(['explain', '--jsonl'], { input });
  expect(stdout.split('\n').map((answer) => JSON.parse(answer).class)).toEqual(['blocked', 'blocked']);
});
