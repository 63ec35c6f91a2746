import { createHash } from 'node:crypto';
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import type { CheckoutState } from './read-checkout';

/** A state holds a copy of git's index, and is needed only while its job runs. */
const MAX_KEPT = 8;
/** Stands for the state of a snapshot that version 0.1.0 stored, which names none. */
export const UNNAMED_STATE = 'unnamed';

/** The checkout's git state at its latest snapshots, so that a job's later tasks see the branch that its first saw. */
export class SavedStates {
  private latest?: { name: string; state: CheckoutState };

  constructor(private readonly folder: string) {}

  /** Saves a state, and gives its name. */
  save(state: CheckoutState, name?: string): string {
    const text = JSON.stringify(state);
    this.latest = { name: name ?? createHash('sha1').update(text).digest('hex'), state };
    const file = join(this.folder, this.latest.name);
    mkdirSync(this.folder, { recursive: true });
    if (existsSync(file)) utimesSync(file, new Date(), new Date());
    else {
      writeFileSync(`${file}.draft`, text);
      renameSync(`${file}.draft`, file);
    }
    const latestFirst = readdirSync(this.folder)
      .map((each) => join(this.folder, each))
      .sort((a, b) => statSync(b).mtimeMs - statSync(a).mtimeMs);
    for (const old of latestFirst.slice(MAX_KEPT)) rmSync(old);
    return this.latest.name;
  }

  find(name: string): CheckoutState | undefined {
    if (name === this.latest?.name) return this.latest.state;
    const file = join(this.folder, name);
    return existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : undefined;
  }

  clear(): void {
    this.latest = undefined;
    rmSync(this.folder, { recursive: true, force: true });
  }
}
