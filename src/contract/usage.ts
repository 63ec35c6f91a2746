export const MEASURES = [
  'tasks',
  'model_calls',
  'tool_calls',
  'output_bytes',
  'cost_usd',
  'input_tokens',
  'output_tokens',
] as const;
export type Measure = (typeof MEASURES)[number];
export type Amounts = Partial<Record<Measure, number>>;

/** What an attempt, or a job with its child jobs, has used. For an `unknown` measure, the amount may be too low. */
export interface Usage {
  amounts: Amounts;
  unknown: Measure[];
}

export function noUsage(): Usage {
  return { amounts: {}, unknown: [] };
}

export function addAmounts(usage: Usage, amounts: Amounts): void {
  for (const measure of MEASURES) {
    if (amounts[measure]) usage.amounts[measure] = (usage.amounts[measure] ?? 0) + amounts[measure];
  }
}

export function addUnknown(usage: Usage, measures: readonly Measure[]): void {
  usage.unknown = [...new Set([...usage.unknown, ...measures])];
}
