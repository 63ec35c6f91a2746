import { closeSync, openSync, readSync } from 'node:fs';
import { tryParseJson } from '../files/json-file';

const CHUNK_BYTES = 256 * 1024;
const MAX_LINE_BYTES = 32 * 1024 * 1024;
const NEWLINE = 0x0a;

/** Yields the JSON object on each non-empty line of a file, or `undefined` if the line has none or is over 32 MiB. */
export function* readJsonLines(file: string): Generator<unknown> {
  for (const line of readLines(file)) {
    // `trim` also removes a byte-order mark.
    const text = line?.trim();
    // A failed parse is slow, and a file in another format would fail on every line.
    if (text !== '') yield text?.startsWith('{') && text.endsWith('}') ? tryParseJson(text) : undefined;
  }
}

function* readLines(file: string): Generator<string | undefined> {
  const descriptor = openSync(file, 'r');
  const buffer = Buffer.allocUnsafeSlow(CHUNK_BYTES);
  const line = Buffer.allocUnsafeSlow(MAX_LINE_BYTES);
  let length = 0;
  const add = (piece: Buffer): void => {
    if (length < MAX_LINE_BYTES) piece.copy(line, length);
    length += piece.length;
  };
  const text = (): string | undefined => (length <= MAX_LINE_BYTES ? line.toString('utf8', 0, length) : undefined);
  try {
    for (let size = readSync(descriptor, buffer); size > 0; size = readSync(descriptor, buffer)) {
      let rest = buffer.subarray(0, size);
      for (let end = rest.indexOf(NEWLINE); end >= 0; end = rest.indexOf(NEWLINE)) {
        add(rest.subarray(0, end));
        yield text();
        length = 0;
        rest = rest.subarray(end + 1);
      }
      add(rest);
    }
    yield text();
  } finally {
    closeSync(descriptor);
  }
}
