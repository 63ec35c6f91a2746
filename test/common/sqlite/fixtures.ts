import { join } from 'node:path';
import { HISTORY_MIGRATIONS } from '../../../src/hook/history/schema';
import { LEDGER_MIGRATIONS } from '../../../src/jobs/ledger/schema';
import { PACKAGE } from '../../support/scratch';

/** Today's format of each database. */
export const FORMATS = { history: HISTORY_MIGRATIONS.length, jobs: LEDGER_MIGRATIONS.length };

export type DatabaseName = keyof typeof FORMATS;

/** What the API said of a database when it was made, by route. */
export type Recording = { madeAt: number; replies: Record<string, object> };

/** The path of a database and of its recording, without `.db` or `.json`. */
export function fixtureOf(name: string, format: number) {
  return join(PACKAGE, 'test/fixtures/formats', `${name}-${format}`);
}
