import type { Amounts } from '../../contract/usage';
import { estimateCost, promptTokens } from './prices';
import type { CallUsage, Result } from './stream-events';

type Totals = Required<Pick<Amounts, 'input_tokens' | 'output_tokens' | 'cost_usd'>>;

const NOTHING: Totals = { input_tokens: 0, output_tokens: 0, cost_usd: 0 };

/** Estimates the usage of model calls as they stream, and corrects it when a result gives the real totals. */
export class StreamMeter {
  /** Whether a result has covered every call so far. */
  isSettled = false;
  private readonly calls = new Map<string, { model: string; usage: CallUsage }>();
  private readonly totals: Totals = { ...NOTHING };

  constructor(private readonly spend: (amounts: Amounts) => void) {}

  /** Counts a model call once, though its message is repeated for each block. Output tokens are not yet known. */
  message(id: string, model: string, usage: CallUsage): void {
    if (this.calls.has(id)) return;
    this.calls.set(id, { model, usage });
    this.isSettled = false;
    this.spend({ model_calls: 1 });
    this.correct(NOTHING, estimate(model, usage));
  }

  /** Corrects a call from its last event, which has the real output tokens and may change or omit other counts. */
  finalUsage(id: string, final: CallUsage): void {
    const call = this.calls.get(id);
    if (!call) return;
    const before = estimate(call.model, call.usage);
    call.usage = { ...call.usage, ...Object.fromEntries(Object.entries(final).filter(([, value]) => value)) };
    this.correct(before, estimate(call.model, call.usage));
  }

  /** Replaces all estimates with a result's totals, which are cumulative and include subagents. */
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
