import type { AttemptOutcome } from '../../../contract/dispatcher';
import type { Message } from '../protocol';
import type { Link } from './link';

// These limits keep a report under the API's 1 MiB, even if JSON escapes every character as six.
const BATCH_BYTES = 256 * 1024;
const LOG_PIECES = /.{1,32768}/gsu;
const MAX_REFUSED = 30;
const MAX_CONFLICTS = 100;
const MAX_STRUCTURED_BYTES = 400 * 1024;

/** Sends an attempt's messages to the coordinator: in order, numbered, one request at a time. */
export class Outbox {
  private readonly waiting: Message[] = [];
  private offset = 0;
  private sending?: Promise<void>;
  private fault?: unknown;

  constructor(private readonly link: Link) {}

  push(message: Message): void {
    if (this.fault) return;
    this.waiting.push(...withinLimits(message));
    this.sending ??= this.flush();
  }

  /** Sends the outcome after all messages. Throws if any of them could not be delivered. */
  async finish(outcome: AttemptOutcome): Promise<void> {
    await this.sending;
    if (this.fault) throw this.fault;
    const fits = bytesOf(outcome.structured) <= MAX_STRUCTURED_BYTES;
    const cut = { structured: fits ? outcome.structured : undefined, refused: outcome.refused?.slice(0, MAX_REFUSED) };
    await this.link.report({ offset: this.offset, messages: [], outcome: { ...outcome, ...cut } });
  }

  private async flush(): Promise<void> {
    try {
      // Yields first, so that messages pushed in the same tick share one request.
      await Promise.resolve();
      while (this.waiting.length > 0) {
        const messages = this.waiting.splice(0, this.batchLength());
        await this.link.report({ offset: this.offset, messages });
        this.offset += messages.length;
      }
    } catch (error) {
      this.fault = error;
      this.link.abandon('the coordinator refused its report');
    }
    this.sending = undefined;
  }

  private batchLength(): number {
    let bytes = 0;
    const firstOver = this.waiting.findIndex((message) => {
      bytes += bytesOf(message);
      return bytes > BATCH_BYTES;
    });
    return firstOver < 0 ? this.waiting.length : Math.max(1, firstOver);
  }
}

function withinLimits(message: Message): Message[] {
  if (message.type === 'answer') return [{ ...message, conflicts: message.conflicts?.slice(0, MAX_CONFLICTS) }];
  if (message.type !== 'log') return [message];
  return (message.text.match(LOG_PIECES) ?? []).map((text) => ({ type: 'log', text }));
}

function bytesOf(value: unknown): number {
  return Buffer.byteLength(JSON.stringify(value) ?? '');
}
