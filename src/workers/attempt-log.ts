import type { Readable } from 'node:stream';
import type { Environment } from '../config/folders';
import type { AttemptEvent } from '../jobs/dispatcher';
import { redact } from '../text/redact';

const MAX_HEAD = 1024 * 1024;
const MAX_TAIL = 64 * 1024;
// Kept beyond what is shown, so that a secret is masked before the cut that would split it.
const OVERLAP = 8 * 1024;
const SECRET_NAME = /KEY|TOKEN|SECRET|PASSWORD|PASSWD|CREDENTIAL/i;
const SECRET_VALUE = /^(?![/~]|\d+$).{8,}$/s;

/** A worker's output on its way to the log: redacted, and cut to its first MiB and its end. */
export class AttemptLog {
  private readonly secrets: string[];
  private unsent = '';
  private sent = 0;
  private skipped = 0;

  constructor(
    env: Environment,
    private readonly report: (event: AttemptEvent) => void,
  ) {
    this.secrets = Object.entries(env).flatMap(([name, value = '']) =>
      SECRET_NAME.test(name) && SECRET_VALUE.test(value) ? [value] : [],
    );
  }

  redact(text: string): string {
    return redact(text, this.secrets);
  }

  /** Logs and meters a stream, and gives a function for its redacted end of at most `limit` characters. */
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
    // Whole lines only, since a chunk may end in the middle of a secret.
    const whole = this.sent < MAX_HEAD ? this.unsent.lastIndexOf('\n') + 1 : 0;
    if (whole > 0 && !isInsideKeyBlock(this.unsent)) this.send(whole);
    const excess = this.unsent.length - MAX_TAIL - OVERLAP;
    if (excess <= 0) return;
    this.skipped += excess;
    this.unsent = this.unsent.slice(excess);
    this.sent = MAX_HEAD;
  }

  close(): void {
    const rest = this.redact(this.unsent);
    const text =
      this.skipped > 0 ? `[about ${this.skipped + OVERLAP} characters left out]\n${rest.slice(-MAX_TAIL)}` : rest;
    if (text) this.report({ type: 'log', text });
  }

  private send(length: number): void {
    this.report({ type: 'log', text: this.redact(this.unsent.slice(0, length)) });
    this.unsent = this.unsent.slice(length);
    this.sent += length;
  }
}

function isInsideKeyBlock(text: string): boolean {
  return text.lastIndexOf('-----BEGIN ') > text.lastIndexOf('-----END ');
}
