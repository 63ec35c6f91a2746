import { closeSync, openSync, readSync } from 'node:fs';
import { ShortenedLine } from './shortened-line';

const CHUNK_BYTES = 256 * 1024;
const NEWLINE = 0x0a;

/**
 * The object on each line of a file; `undefined` for a line that holds none. Memory is bounded however long a line is,
 * because very long strings are shortened: `originalBytes` gives their size.
 */
export function* readJsonLines(file: string): Generator<unknown> {
  for (const line of readLines(file)) {
    // This also drops a byte-order mark.
    const text = line?.trim();
    if (text !== '') yield text && parse(text);
  }
}

function* readLines(file: string): Generator<string | undefined> {
  const descriptor = openSync(file, 'r');
  const buffer = Buffer.allocUnsafeSlow(CHUNK_BYTES);
  const spanning = new ShortenedLine();
  try {
    for (let size = readSync(descriptor, buffer); size > 0; size = readSync(descriptor, buffer)) {
      const chunk = buffer.subarray(0, size);
      let start = 0;
      for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
        if (start === 0) spanning.add(chunk.subarray(0, end));
        yield start === 0 ? spanning.take() : chunk.toString('utf8', start, end);
        start = end + 1;
      }
      spanning.add(chunk.subarray(start));
    }
    yield spanning.take();
  } finally {
    closeSync(descriptor);
  }
}

function parse(text: string): unknown {
  // A failure is slow, and a file of another sort would fail on every line.
  if (!text.startsWith('{') || !text.endsWith('}')) return undefined;
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
