import type { CallUsage } from './stream-events';

interface Prices {
  input: number;
  output: number;
  cacheRead: number;
  /** The price multiplier in fast mode. */
  fast?: number;
  /** The price multiplier for a prompt longer than `LONG_PROMPT_TOKENS`. */
  long?: number;
}

const DEFAULT_PRICES: Prices = { input: 4, output: 20, cacheRead: 0.2 };

/** USD per million tokens, as Claude Code 2.1.358 calculates them. A test compares each model with the real program. */
const PRICES: [models: string[], prices: Prices][] = [
  [['fable-5', 'mythos-5'], { input: 10, output: 50, cacheRead: 1 }],
  [['fable-5-1', 'mythos-5-1'], { input: 10, output: 50, cacheRead: 0.25 }],
  [['fable-5-2', 'mythos-5-2'], { input: 8, output: 40, cacheRead: 0.2, fast: 2 }],
  [['opus-4', 'opus-4-1'], { input: 15, output: 75, cacheRead: 1.5 }],
  [['opus-4-5'], { input: 5, output: 25, cacheRead: 0.5 }],
  [['opus-4-6', 'opus-4-7'], { input: 5, output: 25, cacheRead: 0.5, fast: 6 }],
  [['opus-4-8', 'opus-5'], { input: 5, output: 25, cacheRead: 0.5, fast: 2 }],
  [['opus-5-5', 'opus-5-6'], { ...DEFAULT_PRICES, fast: 2 }],
  [['3-5-sonnet', '3-7-sonnet', 'sonnet-4', 'sonnet-4-5', 'sonnet-4-6'], { input: 3, output: 15, cacheRead: 0.3 }],
  [['sonnet-5'], { input: 2, output: 10, cacheRead: 0.2 }],
  [['sonnet-5-5', 'sonnet-5-6'], { input: 2, output: 10, cacheRead: 0.1 }],
  [['3-5-haiku'], { input: 0.8, output: 4, cacheRead: 0.08 }],
  [['haiku-4-5'], { input: 1, output: 5, cacheRead: 0.1 }],
  [['haiku-5-5'], { input: 0.1, output: 0.5, cacheRead: 0.01, long: 5 }],
];
// Captures a model's name without its provider's prefix, its date or a minor version of 0.
const MODEL_NAME = /claude-(\d-\d-[a-z]+|[a-z]+-\d(?:-[1-9]\d?(?!\d))?)/;
const LONG_PROMPT_TOKENS = 100_000;
/** The price of a cache write as a multiple of the input price, by how long the cache is kept. */
const CACHE_WRITE_FACTORS = { fiveMinutes: 1.25, oneHour: 2 };
const US_ONLY_FACTOR = 1.1;
const WEB_SEARCH_USD = 0.01;

/** All the tokens that a call sent, cached or not. */
export function promptTokens(usage: CallUsage): number {
  return usage.input_tokens + usage.cache_read_input_tokens + usage.cache_creation_input_tokens;
}

/** Estimates one model call's cost. The budget needs this because the stream gives the real cost only at its end. */
export function estimateCost(model: string, usage: CallUsage): number {
  const [, name = ''] = MODEL_NAME.exec(model.toLowerCase()) ?? [];
  const prices = PRICES.find(([models]) => models.includes(name))?.[1] ?? DEFAULT_PRICES;
  const { input, output, cacheRead, fast = 1, long = 1 } = prices;
  const keptAnHour = usage.cache_creation?.ephemeral_1h_input_tokens ?? 0;
  const written =
    keptAnHour * CACHE_WRITE_FACTORS.oneHour +
    (usage.cache_creation_input_tokens - keptAnHour) * CACHE_WRITE_FACTORS.fiveMinutes;
  const listed =
    (usage.input_tokens + written) * input + usage.output_tokens * output + usage.cache_read_input_tokens * cacheRead;
  const factor =
    (usage.speed === 'fast' ? fast : 1) *
    (promptTokens(usage) > LONG_PROMPT_TOKENS ? long : 1) *
    (usage.inference_geo === 'us' ? US_ONLY_FACTOR : 1);
  return (listed * factor) / 1e6 + (usage.server_tool_use?.web_search_requests ?? 0) * WEB_SEARCH_USD;
}
