import type { Readable } from 'node:stream';

/**
 * Calls `onLine` for each line of a UTF-8 stream, and settles when the stream ends. Only LF ends a line. Node's
 * `readline` also splits at CR and, in Node 24, at U+2028 and U+2029, which JSON may contain unescaped.
 */
export function forEachLine(stream: Readable, onLine: (line: string) => void): Promise<void> {
  let unfinished = '';
  return new Promise((resolve, reject) => {
    stream.setEncoding('utf8').on('data', (text: string) => {
      const lines = text.split('\n');
      lines[0] = unfinished + lines[0];
      unfinished = lines.pop() ?? '';
      for (const line of lines) onLine(line);
    });
    stream.on('end', () => {
      if (unfinished) onLine(unfinished);
      resolve();
    });
    stream.on('close', resolve).on('error', reject);
  });
}
