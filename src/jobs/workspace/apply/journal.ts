import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '../../../common/errors';
import { writeTextFile } from '../../../common/files/write-file';
import { removeFolder } from '../disk/remove';
import { type SwapPlan, takeBack } from './swap';

/** Records one apply's plan until that apply is over, so that the next coordinator can settle it after a kill. */
export class Journal {
  private readonly file: string;

  constructor(
    stateFolder: string,
    readonly id: string,
  ) {
    this.file = join(stateFolder, 'journals', `${id}.json`);
  }

  write(plan: SwapPlan): void {
    writeTextFile(this.file, JSON.stringify(plan), { isPrivate: true });
  }

  /** Takes the apply back unless it is complete, and then removes its traces. */
  async settle(isComplete: boolean): Promise<void> {
    const plan: SwapPlan = JSON.parse(readFileSync(this.file, 'utf8'));
    if (!isComplete && existsSync(plan.staging)) takeBack(plan);
    await removeFolder(plan.staging);
    rmSync(this.file);
  }
}

/** Settles the applies that a kill has interrupted. One is complete once the ledger has it. */
export async function settleJournals(stateFolder: string, isInLedger: (id: string) => boolean): Promise<void> {
  const folder = join(stateFolder, 'journals');
  for (const name of existsSync(folder) ? readdirSync(folder) : []) {
    const id = name.replace(/\.json$/, '');
    if (id === name) continue;
    await new Journal(stateFolder, id)
      .settle(isInLedger(id))
      .catch((error) => console.error(`an interrupted apply could not be settled: ${messageOf(error)}`));
  }
}
