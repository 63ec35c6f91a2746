import type { Readable } from 'node:stream';
import type { Environment } from '../../common/environment';
import { secretsIn } from '../../common/secrets/environment';
import { KEY_START, MAX_KEY_LENGTH } from '../../common/secrets/patterns';
import { redact } from '../../common/secrets/redact';
import type { AttemptEvent } from '../../contract/dispatcher';

const MAX_HEAD = 1024 * 1024;
const MAX_TAIL = 64 * 1024;
// Extra text that is kept around a cut, so that a secret which spans the cut is still recognised and masked.
const OVERLAP = 8 * 1024;

/** A worker's output on its way to the log: redacted, and cut to its first MiB and its end. */
export class AttemptLog {
  private readonly secrets: string[];
  private unsent = '';
  /** How many more characters fit in the first MiB. */
  private room = MAX_HEAD;
  private skipped = 0;

  constructor(
    env: Environment,
    private readonly report: (event: AttemptEvent) => void,
  ) {
    this.secrets = secretsIn(env);
  }

  redact(text: string): string {
    return redact(text, this.secrets);
  }

  /** Logs streams and counts their bytes. Returns a function that gives their last `limit` characters, redacted. */
  follow(streams: Readable[], limit: number): () => string {
    let end = '';
    for (const stream of streams) {
      stream.setEncoding('utf8').on('data', (text: string) => {
        end = (end + text).slice(-limit - OVERLAP);
        this.write(text);
        this.report({ type: 'usage', amounts: { output_bytes: Buffer.byteLength(text) } });
      });
    }
    return () => {
      const text = this.redact(end).trimEnd();
      return text.length > limit ? `…${text.slice(1 - limit)}` : text;
    };
  }

  write(text: string): void {
    this.unsent += text;
    if (this.skipped === 0 && text.includes('\n')) this.sendWholeLines();
    if (this.skipped === 0 && this.unsent.length > this.room + MAX_TAIL + 2 * OVERLAP) this.sendRestOfHead();
    if (this.skipped > 0) this.skip(this.unsent.length - MAX_TAIL - OVERLAP);
  }

  close(): void {
    const rest = this.redact(this.unsent);
    if (this.skipped === 0) this.send(rest);
    else this.send(`\n[about ${this.skipped + OVERLAP} characters left out]\n${rest.slice(OVERLAP)}`);
  }

  // Only whole lines and whole private keys are sent, since a secret that is cut in two would not be recognised.
  private sendWholeLines(): void {
    if (this.unsent.length > this.room) return;
    const length = this.unsent.lastIndexOf('\n', startOfOpenKey(this.unsent)) + 1;
    this.send(this.redact(this.unsent.slice(0, length)));
    this.unsent = this.unsent.slice(length);
    this.room -= length;
  }

  private sendRestOfHead(): void {
    this.send(this.redact(this.unsent.slice(0, this.room + OVERLAP)).slice(0, -OVERLAP));
    this.unsent = this.unsent.slice(this.room);
    this.skip(OVERLAP);
  }

  private skip(length: number): void {
    this.skipped += length;
    this.unsent = this.unsent.slice(length);
  }

  private send(text: string): void {
    if (text) this.report({ type: 'log', text });
  }
}

/** The start of a private key whose last line has not arrived yet. Without one, the end of the text. */
function startOfOpenKey(text: string): number {
  const recent = text.slice(-MAX_KEY_LENGTH);
  const start = recent.lastIndexOf('-----BEGIN ');
  const block = start < 0 ? '' : recent.slice(start);
  return KEY_START.test(block) && !/-----END .*\n/.test(block) ? text.length - block.length : text.length;
}
