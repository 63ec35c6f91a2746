import type { Amounts } from '../../jobs/usage';
import { estimateCost, type TokenCounts } from './prices';
import type { Result } from './stream-events';

type Totals = Required<Pick<Amounts, 'input_tokens' | 'output_tokens' | 'cost_usd'>>;

const NO_TOKENS: TokenCounts = {
  input_tokens: 0,
  output_tokens: 0,
  cache_read_input_tokens: 0,
  cache_creation_input_tokens: 0,
};

/** Meters model calls as they stream by, and corrects its estimates when a result gives the real totals. */
export class StreamMeter {
  /** Whether a result has covered every call so far. */
  isSettled = false;
  private readonly calls = new Map<string, { model: string; outputTokens: number }>();
  private readonly totals: Totals = { input_tokens: 0, output_tokens: 0, cost_usd: 0 };

  constructor(private readonly spend: (amounts: Amounts) => void) {}

  /** A message comes once for each of its blocks, with a placeholder for its output. */
  message(id: string, model: string, tokens: TokenCounts): void {
    if (this.calls.has(id)) return;
    this.calls.set(id, { model, outputTokens: tokens.output_tokens });
    this.isSettled = false;
    this.spend({ model_calls: 1 });
    this.estimate(model, tokens);
  }

  finalOutput(id: string, outputTokens: number): void {
    const call = this.calls.get(id);
    if (!call || outputTokens <= call.outputTokens) return;
    this.estimate(call.model, { ...NO_TOKENS, output_tokens: outputTokens - call.outputTokens });
    call.outputTokens = outputTokens;
  }

  /** A result's totals are cumulative, and include subagents. */
  settle({ total_cost_usd, modelUsage }: Result): void {
    if (total_cost_usd === undefined) return;
    const difference = {
      input_tokens: -this.totals.input_tokens,
      output_tokens: -this.totals.output_tokens,
      cost_usd: total_cost_usd - this.totals.cost_usd,
    };
    for (const usage of Object.values(modelUsage)) {
      difference.input_tokens += usage.inputTokens + usage.cacheReadInputTokens + usage.cacheCreationInputTokens;
      difference.output_tokens += usage.outputTokens;
    }
    this.add(difference);
    this.isSettled = true;
  }

  private estimate(model: string, tokens: TokenCounts): void {
    const input_tokens = tokens.input_tokens + tokens.cache_read_input_tokens + tokens.cache_creation_input_tokens;
    this.add({ input_tokens, output_tokens: tokens.output_tokens, cost_usd: estimateCost(model, tokens) });
  }

  private add(amounts: Totals): void {
    this.totals.input_tokens += amounts.input_tokens;
    this.totals.output_tokens += amounts.output_tokens;
    this.totals.cost_usd += amounts.cost_usd;
    this.spend(amounts);
  }
}
