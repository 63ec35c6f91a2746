import { once } from 'node:events';
import type { Environment } from '../../../common/environment';
import { messageOf } from '../../../common/errors';
import { redact } from '../../../common/secrets/redact';
import type { Commit } from '../../../contract/changes';
import type { AttemptOutcome, Dispatcher, RunningAttempt } from '../../../contract/dispatcher';
import type { Answer, Grant, Order } from '../protocol';
import type { Cache } from './cache';
import type { Link } from './link';
import { Outbox } from './outbox';

/** An attempt that this remote worker has claimed. It fetches the files, runs the executor and reports the result. */
export class ClaimedAttempt {
  private readonly outbox: Outbox;
  private running?: RunningAttempt;

  constructor(
    private readonly grant: Grant,
    private readonly link: Link,
    private readonly cache: Cache,
  ) {
    this.outbox = new Outbox(link);
  }

  /** Returns the outcome once the coordinator has acknowledged it. No process or workspace is left, even on failure. */
  async run(executor: Dispatcher, env: Environment): Promise<AttemptOutcome> {
    void this.link.listen((order) => void this.answerOrder(order));
    try {
      const outcome = await this.uploadResult(await this.execute(executor, env));
      await this.outbox.finish(outcome);
      return outcome;
    } finally {
      this.link.close();
    }
  }

  private async execute(executor: Dispatcher, env: Environment): Promise<AttemptOutcome> {
    const { spec } = this.grant;
    const { stop } = this.link;
    try {
      // The fetch may be queued behind another attempt's download, so a stop does not wait for it.
      const fetching = this.cache.fetchState(this.grant.state, this.link).then(() => this.fetch(spec.place.base));
      await Promise.race([fetching, once(stop, 'abort')]);
    } catch (error) {
      if (!stop.aborted)
        return { code: 'task_failed', message: failure('its files could not be fetched', error), output: '' };
    }
    let outcome: AttemptOutcome = { code: 'cancelled', output: '' };
    if (!stop.aborted) {
      this.running = executor.dispatch(spec, { env, signal: stop, report: (event) => this.outbox.push(event) });
      outcome = await this.running.outcome;
    }
    // A stopped command may still exit with 0, so the reason for the stop overrides its outcome.
    return typeof stop.reason === 'string' ? { ...outcome, code: 'worker_lost', message: stop.reason } : outcome;
  }

  private async uploadResult(outcome: AttemptOutcome): Promise<AttemptOutcome> {
    try {
      if (outcome.result) await this.send(outcome.result);
      return outcome;
    } catch (error) {
      const message = failure('its changes could not be sent', error);
      return { ...outcome, code: 'task_failed', message, result: undefined };
    }
  }

  private async answerOrder(order: Order): Promise<void> {
    const answer = await this.executeOrder(order).catch((error) => ({ fault: redact(messageOf(error)) }));
    this.outbox.push({ type: 'answer', order: order.id, ...answer });
  }

  private async executeOrder(order: Order): Promise<Pick<Answer, 'commit' | 'conflicts'>> {
    if (!this.running) throw new Error('the attempt has not started');
    if (order.type === 'snapshot') {
      const commit = await this.running.snapshot();
      await this.send(commit);
      return { commit };
    }
    await this.fetch(order.change.from);
    await this.fetch(order.change.to);
    return { conflicts: await this.running.absorb(order.change) };
  }

  private fetch(commit: Commit): Promise<void> {
    return this.cache.fetch(commit, this.link);
  }

  private send(commit: Commit): Promise<void> {
    return this.cache.send(commit, this.grant.spec.place.base, this.link);
  }
}

function failure(what: string, error: unknown): string {
  return `${what}: ${redact(messageOf(error))}`;
}
