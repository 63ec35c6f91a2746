import { createHash } from 'node:crypto';
import { Refusal } from '../../../contract/codes';
import { newKey, newSecret } from '../../../contract/ids';

/** How long a ticket is valid. An idle coordinator exits after the same time. */
export const TICKET_SECONDS = 60;
const UNUSED_KEY_SECONDS = 24 * 60 * 60;

/** The open dashboard tabs. Each exchanges a ticket for a key that can only read and cancel. Keys are never stored. */
export class Viewers {
  private readonly tickets: Secrets;
  private readonly keys: Secrets;

  // Uses the wall clock, so that secrets also expire while the machine sleeps.
  constructor(now: () => number = Date.now) {
    this.tickets = new Secrets(TICKET_SECONDS, now);
    this.keys = new Secrets(UNUSED_KEY_SECONDS, now);
  }

  newTicket(): string {
    return this.tickets.add(newSecret());
  }

  /** Exchanges a ticket, which works only once, for a viewer's key. */
  redeem(ticket: string): string {
    if (!this.tickets.consume(ticket)) throw new Refusal('auth_failed', 'this link has been used, or has expired');
    return this.keys.add(newKey());
  }

  /** Whether `key` is a valid viewer's key. Each use postpones its expiry. */
  admit(key: string): boolean {
    const isKnown = this.keys.consume(key);
    if (isKnown) this.keys.add(key);
    return isKnown;
  }
}

/** Secrets that expire. They are looked up by digest, so that timing tells nothing about them. */
class Secrets {
  /** Expiry times by digest, in order of expiry. */
  private readonly expiries = new Map<string, number>();

  constructor(
    private readonly seconds: number,
    private readonly now: () => number,
  ) {}

  add(secret: string): string {
    for (const [digest, expiry] of this.expiries) {
      if (expiry > this.now()) break;
      this.expiries.delete(digest);
    }
    this.expiries.set(digestOf(secret), this.now() + this.seconds * 1000);
    return secret;
  }

  consume(secret: string): boolean {
    const digest = digestOf(secret);
    const expiry = this.expiries.get(digest) ?? 0;
    this.expiries.delete(digest);
    return expiry > this.now();
  }
}

export function digestOf(secret: string): string {
  return createHash('sha256').update(secret).digest('hex');
}
