import { createRequire } from 'node:module';
import type BetterSqlite3 from 'better-sqlite3';

/** The copy of better-sqlite3 that the product uses on this Node. */
export const SQLITE_PACKAGE = Number(process.versions.napi) >= 10 ? 'better-sqlite3-portable' : 'better-sqlite3';

export const Database: typeof BetterSqlite3 = createRequire(import.meta.url)(SQLITE_PACKAGE);
