import type { Ending } from '../../../contract/codes';
import type { AttemptEvent, AttemptOutcome, AttemptSpec, RunningAttempt } from '../../../contract/dispatcher';
import type { AttemptRecord } from '../../../contract/records';
import { addAmounts, addUnknown } from '../../../contract/usage';
import { Countdown } from './clock';
import { cancelChildren, type LiveJob } from './live-job';
import type { Services } from './services';

// How long an idle agent may wait for its background commands: a short one ends in this time, and a server never does.
const IDLE_GRACE_MS = 10_000;

/** A running attempt as the coordinator sees it: its timeouts, its tool calls and its child jobs. */
export class LiveAttempt {
  /** Set once the attempt is dispatched. */
  dispatched?: RunningAttempt;
  private readonly children = new Set<LiveJob>();
  private readonly controller = new AbortController();
  /** Timeouts by tool call id. The timeout of the whole task has the key `undefined`. */
  private readonly countdowns = new Map<string | undefined, Countdown>();
  private readonly toolCalls = new Map<string, boolean>();
  /** Set while the agent is idle. */
  private grace?: Countdown;
  private timedOut?: Ending;

  constructor(
    readonly job: LiveJob,
    readonly record: AttemptRecord,
    readonly spec: AttemptSpec,
    private readonly timeoutSeconds: number | undefined,
    private readonly services: Services,
  ) {
    if (services.remote) spec.token = services.remote.tokenOf(spec.marker);
  }

  /** Whether the attempt has ended or has been told to stop. */
  get isOver(): boolean {
    return this.controller.signal.aborted;
  }

  async run(): Promise<AttemptOutcome> {
    const { job, controller } = this;
    const abort = (): void => controller.abort();
    job.signal.addEventListener('abort', abort);
    this.dispatched = this.services.dispatcher.dispatch(this.spec, {
      env: job.env,
      signal: controller.signal,
      report: (event) => this.receive(event),
      saveUsage: () => job.saveUsage(this.services.ledger, this.record),
    });
    // An attempt that is resumed after a restart may belong to a job that has stopped already.
    if (job.signal.aborted) abort();
    const outcome = await this.dispatched.outcome;
    job.signal.removeEventListener('abort', abort);
    abort();
    this.updateCountdowns();
    addUnknown(this.record.usage, outcome.unknown ?? []);
    job.budget.markUnknown(outcome.unknown ?? []);
    await cancelChildren(this.children, 'the attempt');
    return { ...outcome, ...this.timedOut };
  }

  /** Asks the budget for one tool call, before it is made. A repeated id gets the same answer and counts once. */
  askForToolCall(id: string): boolean {
    const isGranted = this.toolCalls.get(id) ?? (!this.isOver && this.job.budget.take('tool_calls'));
    if (isGranted && !this.toolCalls.has(id)) addAmounts(this.record.usage, { tool_calls: 1 });
    this.toolCalls.set(id, isGranted);
    return isGranted && !this.isOver;
  }

  /** Registers a child job. The attempt's timeouts are paused while it has any. */
  adopt(child: LiveJob): void {
    this.children.add(child);
    this.updateCountdowns();
  }

  release(child: LiveJob): void {
    this.children.delete(child);
    this.updateCountdowns();
  }

  private receive(event: AttemptEvent): void {
    const toolSeconds = this.job.record.terms.tool_timeout_seconds;
    switch (event.type) {
      case 'started':
        if (this.timeoutSeconds) this.startCountdown(undefined, this.timeoutSeconds, 'task_timeout', 'the task');
        break;
      case 'idle':
      case 'busy':
        this.setIdle(event.type === 'idle');
        break;
      case 'tool-start':
        if (event.continues) this.moveCountdown(event.continues, event.id);
        this.startCountdown(event.id, toolSeconds, 'tool_timeout', 'a tool call');
        break;
      case 'tool-end':
        this.countdowns.get(event.id)?.stop();
        this.countdowns.delete(event.id);
        break;
      case 'tool-used':
        if (this.toolCalls.has(event.id)) break;
        this.toolCalls.set(event.id, true);
        this.receive({ type: 'usage', amounts: { tool_calls: 1 } });
        break;
      case 'usage':
        addAmounts(this.record.usage, event.amounts);
        this.job.budget.spend(event.amounts);
        break;
      case 'log':
        this.services.appendLog(this.job.record.runId, this.record.id, event.text);
    }
  }

  private startCountdown(id: string | undefined, seconds: number, code: Ending['code'], what: string): void {
    if (this.countdowns.has(id)) return;
    const onTimeout = (): void => {
      // An idle agent has already given its report, so it has not timed out.
      const isDone = code === 'task_timeout' && this.grace !== undefined;
      if (!this.isOver && !isDone) this.timedOut = { code, message: `${what} took more than ${seconds} s` };
      this.controller.abort();
    };
    this.countdowns.set(id, new Countdown(this.services.clock, seconds * 1000, onTimeout));
    this.updateCountdowns();
  }

  // When the grace period ends, the worker is stopped, but the agent's own outcome stands: this is not a timeout.
  private setIdle(isIdle: boolean): void {
    this.grace?.stop();
    this.grace = isIdle ? new Countdown(this.services.clock, IDLE_GRACE_MS, () => this.controller.abort()) : undefined;
    this.updateCountdowns();
  }

  private moveCountdown(from: string, to: string): void {
    const countdown = this.countdowns.get(from);
    this.countdowns.delete(from);
    if (countdown) this.countdowns.set(to, countdown);
  }

  private updateCountdowns(): void {
    for (const countdown of [...this.countdowns.values(), this.grace]) {
      if (this.isOver || this.children.size > 0) countdown?.stop();
      else countdown?.run();
    }
  }
}
