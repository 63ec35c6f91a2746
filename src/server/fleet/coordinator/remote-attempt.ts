import type { Change, Commit } from '../../../contract/changes';
import type { AttemptContext, AttemptOutcome, RunningAttempt } from '../../../contract/dispatcher';
import { newId } from '../../../contract/ids';
import { AGENT_MEASURES } from '../../../jobs/engine/recovery/recovery';
import type { Ledger } from '../../../jobs/ledger/ledger';
import type { Answer, Heartbeat, HeartbeatReply, Order, RemoteSpec, Report } from '../protocol';

// A heartbeat's reply is delayed by at most this share of the lease, which leaves the rest to ride out an outage.
const WAITING_SHARE = 0.2;
const ENDED = 'the attempt has ended';

type Reply = Omit<Answer, 'type' | 'order'>;

/** The coordinator's side of an attempt that runs on a remote worker. */
export class RemoteAttempt implements RunningAttempt {
  readonly outcome: Promise<AttemptOutcome>;
  /** The remote worker that has claimed the attempt. */
  holder?: string;
  private messagesSeen = 0;
  private settle?: (outcome: AttemptOutcome) => void;
  private lease?: NodeJS.Timeout;
  private readonly orders = new Map<string, { order: Order; answer(answer: Reply): void }>();
  private wakeHeartbeat?: () => void;

  constructor(
    readonly spec: RemoteSpec,
    private readonly context: AttemptContext,
    private readonly ledger: Ledger,
    private readonly leaseMs: number,
  ) {
    this.outcome = new Promise((resolve) => {
      this.settle = resolve;
    });
    // After a restart of the coordinator, the ledger may show that the attempt is already claimed.
    const { holder, messagesSeen = 0 } = ledger.fleet.claimOf(spec.id) ?? {};
    this.messagesSeen = messagesSeen;
    if (holder) this.renewLease(holder);
    if (messagesSeen > 0) context.report({ type: 'started' });
    context.signal.addEventListener('abort', () => {
      if (this.holder) this.wakeHeartbeat?.();
      else this.end({ code: 'cancelled', output: '' });
    });
  }

  async snapshot(): Promise<Commit> {
    const { commit } = await this.sendOrder({ id: newId(), type: 'snapshot' });
    if (!commit) throw new Error('the worker sent no snapshot');
    return commit;
  }

  async absorb(change: Change): Promise<string[]> {
    return (await this.sendOrder({ id: newId(), type: 'absorb', change })).conflicts ?? [];
  }

  /** Tries to give the attempt to `holder`, and returns whether `holder` now has it. */
  claim(holder: string): boolean {
    const hasWon = this.settle !== undefined && this.ledger.fleet.claim(this.spec.id, holder);
    if (hasWon) this.renewLease(holder);
    return hasWon;
  }

  /** Renews the lease. The reply waits until there is a new order, a stop or an ending to report. */
  async heartbeat({ holder, taken, isStopping, mayWait }: Heartbeat): Promise<HeartbeatReply> {
    this.renewLease(holder);
    const reply = (): HeartbeatReply => ({
      orders: [...this.orders.values()].map(({ order }) => order).filter(({ id }) => !taken.includes(id)),
      stop: this.context.signal.aborted,
      isOver: !this.settle,
    });
    const { orders, stop } = reply();
    if (!mayWait || orders.length > 0 || (stop && !isStopping)) return reply();
    await new Promise<void>((resolve) => {
      const timer = setTimeout(resolve, this.leaseMs * WAITING_SHARE);
      this.wakeHeartbeat = () => resolve(clearTimeout(timer));
    });
    return reply();
  }

  /** Handles the messages that were not received before, and then the outcome, if there is one. */
  receive({ holder, offset, messages, outcome }: Report): void {
    this.renewLease(holder);
    const fresh = messages.slice(Math.max(0, this.messagesSeen - offset));
    for (const message of fresh) {
      if (message.type === 'answer') this.orders.get(message.order)?.answer(message);
      else this.context.report(message);
    }
    if (fresh.length > 0) this.saveSeen(offset + messages.length);
    if (outcome) this.end(outcome);
  }

  // Saves the count and the usage in one transaction, so that a restart counts no message's usage twice.
  private saveSeen(count: number): void {
    this.messagesSeen = count;
    this.ledger.transaction(() => {
      this.context.saveUsage?.();
      this.ledger.fleet.saveMessagesSeen(this.spec.id, count);
    });
  }

  private renewLease(holder: string): void {
    this.holder = holder;
    this.lease ??= setTimeout(() => this.endAsLost(), this.leaseMs);
    this.lease.refresh();
  }

  private endAsLost(): void {
    const message = `its worker, ${this.holder?.split(' ')[0]}, was silent for ${this.leaseMs / 1000} s`;
    this.end({
      code: 'worker_lost',
      message,
      output: '',
      unknown: this.spec.work.type === 'agent' ? AGENT_MEASURES : [],
    });
  }

  end(outcome: AttemptOutcome): void {
    this.settle?.(outcome);
    this.settle = undefined;
    clearTimeout(this.lease);
    for (const { answer } of this.orders.values()) answer({ fault: ENDED });
    this.wakeHeartbeat?.();
  }

  private async sendOrder(order: Order): Promise<Reply> {
    if (!this.settle) throw new Error(ENDED);
    const answer = await new Promise<Reply>((resolve) => {
      this.orders.set(order.id, { order, answer: resolve });
      this.wakeHeartbeat?.();
    });
    this.orders.delete(order.id);
    if (answer.fault !== undefined) throw new Error(answer.fault);
    return answer;
  }
}
