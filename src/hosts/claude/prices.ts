export interface TokenCounts {
  input_tokens: number;
  output_tokens: number;
  cache_read_input_tokens: number;
  cache_creation_input_tokens: number;
}

type Prices = [input: number, output: number, cacheRead: number];

/** USD a million tokens, as Claude Code 2.1.358 reckons them. The first match counts. */
const PRICES: [model: RegExp, prices: Prices][] = [
  [/fable-5-2/, [8, 40, 0.2]],
  [/fable/, [10, 50, 1]],
  [/opus-(?:4|5(?!-[5-9]\b))/, [5, 25, 0.5]],
  [/sonnet-4/, [3, 15, 0.3]],
  [/sonnet-5-6/, [2, 10, 0.1]],
  [/sonnet/, [2, 10, 0.2]],
  [/haiku-4/, [1, 5, 0.1]],
  [/haiku/, [0.1, 0.5, 0.01]],
];
const DEFAULT_PRICES: Prices = [4, 20, 0.2];
const CACHE_WRITE_FACTOR = 1.25;

/** A running estimate, for the budget: the stream gives the real cost only at its end. */
export function estimateCost(model: string, tokens: TokenCounts): number {
  const [input, output, cacheRead] = PRICES.find(([pattern]) => pattern.test(model))?.[1] ?? DEFAULT_PRICES;
  const inputs = tokens.input_tokens + tokens.cache_creation_input_tokens * CACHE_WRITE_FACTOR;
  return (inputs * input + tokens.output_tokens * output + tokens.cache_read_input_tokens * cacheRead) / 1e6;
}
