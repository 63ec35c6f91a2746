import type { Ending } from '../../../contract/codes';
import { type Amounts, addAmounts, addUnknown, MEASURES, type Measure, type Usage } from '../../../contract/usage';

// Sums of costs gather rounding errors.
const TOLERANCE = 1e-9;

/** One job's share of the run's budget. What it spends, every job above it spends too. */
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

  /** Takes one of a measure that is asked for in advance, and so is exact. A refusal stops the job that is out. */
  take(measure: Measure): boolean {
    const isGranted = this.hasLeft(measure, 1);
    if (isGranted) this.spend({ [measure]: 1 });
    return isGranted;
  }

  /** Whether anything is left of a measure that new work is sure to need. If not, the job that is out stops. */
  hasLeft(measure: Measure, needed = TOLERANCE): boolean {
    const exhausted = this.chain.filter((budget) => budget.ownLeft(measure) < needed);
    for (const budget of exhausted) budget.exhaust(measure);
    return exhausted.length === 0;
  }

  /** Records what has been used already, and stops each job that it takes past a limit. */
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
