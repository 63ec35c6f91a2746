import type { Amounts } from '../../contract/usage';
import { estimateCost, promptTokens } from './prices';
import type { CallUsage, Result } from './stream-events';

type Totals = Required<Pick<Amounts, 'input_tokens' | 'output_tokens' | 'cost_usd'>>;

const NOTHING: Totals = { input_tokens: 0, output_tokens: 0, cost_usd: 0 };

/** Meters model calls as they stream by, and corrects its estimates when a result gives the real totals. */
export class StreamMeter {
  /** Whether a result has covered every call so far. */
  isSettled = false;
  private readonly calls = new Map<string, { model: string; usage: CallUsage }>();
  private readonly totals: Totals = { ...NOTHING };

  constructor(private readonly spend: (amounts: Amounts) => void) {}

  /** A message comes once for each of its blocks, with a placeholder for its output. */
  message(id: string, model: string, usage: CallUsage): void {
    if (this.calls.has(id)) return;
    this.calls.set(id, { model, usage });
    this.isSettled = false;
    this.spend({ model_calls: 1 });
    this.correct(NOTHING, estimate(model, usage));
  }

  /** A message's last event has its real output. It may repeat the rest, correct it or leave it out. */
  finalUsage(id: string, final: CallUsage): void {
    const call = this.calls.get(id);
    if (!call) return;
    const before = estimate(call.model, call.usage);
    call.usage = { ...call.usage, ...Object.fromEntries(Object.entries(final).filter(([, value]) => value)) };
    this.correct(before, estimate(call.model, call.usage));
  }

  /** A result's totals are cumulative, and include subagents. */
  settle({ total_cost_usd, modelUsage }: Result): void {
    if (total_cost_usd === undefined) return;
    const real = { ...NOTHING, cost_usd: total_cost_usd };
    for (const usage of Object.values(modelUsage)) {
      real.input_tokens += usage.inputTokens + usage.cacheReadInputTokens + usage.cacheCreationInputTokens;
      real.output_tokens += usage.outputTokens;
    }
    this.correct(this.totals, real);
    this.isSettled = true;
  }

  /** Spends the difference between what was counted before and what is known now. */
  private correct(before: Totals, after: Totals): void {
    const amounts = { ...NOTHING };
    for (const measure of ['input_tokens', 'output_tokens', 'cost_usd'] as const) {
      amounts[measure] = after[measure] - before[measure];
      this.totals[measure] += amounts[measure];
    }
    this.spend(amounts);
  }
}

function estimate(model: string, usage: CallUsage): Totals {
  return {
    input_tokens: promptTokens(usage),
    output_tokens: usage.output_tokens,
    cost_usd: estimateCost(model, usage),
  };
}
