import type { Readable } from 'node:stream';

/**
 * Hands each line of a UTF-8 stream to `take`, and settles when the stream is over. Only LF ends a line. Node's
 * `readline` also ends one at CR and, in Node 24, at U+2028 and U+2029, which JSON may hold unescaped.
 */
export function forEachLine(stream: Readable, take: (line: string) => void): Promise<void> {
  let unfinished = '';
  return new Promise((resolve, reject) => {
    stream.setEncoding('utf8').on('data', (text: string) => {
      const lines = text.split('\n');
      lines[0] = unfinished + lines[0];
      unfinished = lines.pop() ?? '';
      for (const line of lines) take(line);
    });
    stream.on('end', () => {
      if (unfinished) take(unfinished);
      resolve();
    });
    stream.on('close', resolve).on('error', reject);
  });
}
