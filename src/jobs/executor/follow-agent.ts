import type { Readable } from 'node:stream';
import { isRecord, tryParseJson } from '../../common/files/json-file';
import { forEachLine } from '../../common/text/lines';
import type { Report, StreamReader } from '../../hosts/shared/worker/types';

/** Feeds a running host's output to its reader, and reports the output's size and whether the agent is idle. */
export function followAgent(
  { stdout, stderr }: { stdout: Readable; stderr: Readable },
  reader: StreamReader,
  report: Report,
  stop: { signal: AbortSignal; giveUp(): void },
): void {
  let repeatedBytes = 0;
  let wasIdle = false;
  void forEachLine(stdout, (line) => {
    // Stopping an idle agent's commands may wake it briefly. What it prints then must not replace its report.
    if (wasIdle && stop.signal.aborted) return;
    const event = tryParseJson(line);
    if (!isRecord(event)) report({ type: 'log', text: `${line}\n` });
    else if (!reader.read(event)) repeatedBytes += Buffer.byteLength(line) + 1;
    const isIdle = Boolean(reader.leftRunning?.length);
    if (isIdle !== wasIdle) report({ type: isIdle ? 'idle' : 'busy' });
    wasIdle = isIdle;
    if (reader.hasGivenUp) stop.giveUp();
  });
  // Bytes are counted by chunk, so that a line that never ends is counted too.
  stdout.on('data', (chunk: string) => {
    report({ type: 'usage', amounts: { output_bytes: Buffer.byteLength(chunk) - repeatedBytes } });
    repeatedBytes = 0;
  });
  void forEachLine(stderr, (line) => {
    reader.readDiagnostic?.(line);
    if (reader.hasGivenUp) stop.giveUp();
  });
}
