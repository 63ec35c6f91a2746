import type { Ending } from '../../../contract/codes';
import { type Amounts, addAmounts, addUnknown, MEASURES, type Measure, type Usage } from '../../../contract/usage';

// Sums of costs gather rounding errors.
const TOLERANCE = 1e-9;

/** One job's share of the run's budget. Whatever a job spends also counts against every job above it. */
export class Budget {
  private readonly chain: Budget[];

  constructor(
    private readonly limits: Amounts,
    private readonly usage: Usage,
    /** What the job had used before its latest retry. Its limits count from there. */
    private readonly usedBefore: Amounts,
    private readonly onExhausted: (ending: Ending) => void,
    parent?: Budget,
  ) {
    this.chain = [this, ...(parent?.chain ?? [])];
  }

  /** Reserves one unit before it is used, so that the limit is exact. If none is left, stops the job that ran out. */
  take(measure: Measure): boolean {
    const isGranted = this.hasLeft(measure, 1);
    if (isGranted) this.spend({ [measure]: 1 });
    return isGranted;
  }

  /** Whether `needed` is left of a measure, by default any amount at all. If not, stops the job that ran out. */
  hasLeft(measure: Measure, needed = TOLERANCE): boolean {
    const exhausted = this.chain.filter((budget) => budget.ownLeft(measure) < needed);
    for (const budget of exhausted) budget.exhaust(measure);
    return exhausted.length === 0;
  }

  /** Records usage after the fact, and stops each job that is now over a limit. */
  spend(amounts: Amounts): void {
    for (const budget of this.chain) {
      addAmounts(budget.usage, amounts);
      const passed = MEASURES.find((measure) => budget.ownLeft(measure) < -TOLERANCE);
      if (passed) budget.exhaust(passed);
    }
  }

  markUnknown(measures: readonly Measure[]): void {
    for (const budget of this.chain) addUnknown(budget.usage, measures);
  }

  left(measure: Measure): number {
    return Math.min(...this.chain.map((budget) => budget.ownLeft(measure)));
  }

  private ownLeft(measure: Measure): number {
    const used = (this.usage.amounts[measure] ?? 0) - (this.usedBefore[measure] ?? 0);
    return (this.limits[measure] ?? Number.POSITIVE_INFINITY) - used;
  }

  private exhaust(measure: Measure): void {
    this.onExhausted({ code: 'budget_exhausted', message: `budget.${measure} (${this.limits[measure]}) is used up` });
  }
}
