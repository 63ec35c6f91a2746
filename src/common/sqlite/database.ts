import { closeSync, existsSync, mkdirSync, openSync } from 'node:fs';
import { dirname } from 'node:path';
import type BetterSqlite3 from 'better-sqlite3';
import { codeOf, messageOf, UserError } from '../errors';
import { PRIVATE_FILE, PRIVATE_FOLDER } from '../files/private';
import { connect } from './binding';
import { requireLocalDisk } from './local-disk';

export type Database = BetterSqlite3.Database;

const WAL_RETRY_MS = 5;

let limits: { busyTimeoutMs: number; cacheKibibytes?: number } = { busyTimeoutMs: 3000 };

/** Sets how long the connections that this process opens from now on wait for a lock, and how much they cache. */
export function limitConnections(newLimits: typeof limits): void {
  limits = newLimits;
}

/**
 * Opens a database, private to the person, and brings it up to date. `migrations[n]` leads from format `n` to
 * `n + 1`. A database of a newer format is refused before anything is written to it.
 */
export function openDatabase(file: string, migrations: readonly string[]): Database {
  let database: Database | undefined;
  try {
    if (!existsSync(file)) createPrivately(file);
    requireLocalDisk(dirname(file));
    database = connect(file, limits.busyTimeoutMs);
    if (limits.cacheKibibytes) database.pragma(`cache_size = -${limits.cacheKibibytes}`);
    if (formatOf(database, migrations) < migrations.length) migrate(database, migrations);
    return database;
  } catch (error) {
    database?.close();
    throw new UserError(`${file} cannot be opened: ${messageOf(error)}`, { cause: error });
  }
}

/** Prepares each statement once, on first use, so that a cold hook call prepares only those that it runs. */
export function statementCache(database: Database): <Row = unknown>(sql: string) => Statement<Row> {
  const statements = new Map<string, unknown>();
  return <Row>(sql: string) => {
    if (!statements.has(sql)) statements.set(sql, database.prepare(sql));
    return statements.get(sql) as Statement<Row>;
  };
}

type Statement<Row> = BetterSqlite3.Statement<unknown[], Row>;

// SQLite gives its side files the mode of the database.
function createPrivately(file: string): void {
  mkdirSync(dirname(file), { recursive: true, mode: PRIVATE_FOLDER });
  closeSync(openSync(file, 'a', PRIVATE_FILE));
}

function formatOf(database: Database, migrations: readonly string[]): number {
  const format = Number(database.pragma('user_version', { simple: true }));
  if (format <= migrations.length) return format;
  throw new Error(
    `a newer version wrote it (format ${format}; this one reads ${migrations.length}). Upgrade orchestrator`,
  );
}

function migrate(database: Database, migrations: readonly string[]): void {
  enterWalMode(database);
  database
    .transaction(() => {
      // Read the format again under the lock: another process may have migrated the database meanwhile.
      for (const migration of migrations.slice(formatOf(database, migrations))) database.exec(migration);
      database.pragma(`user_version = ${migrations.length}`);
    })
    .immediate();
}

// When two connections switch to WAL at once, SQLite fails one without waiting, to avoid a deadlock. So retry here.
function enterWalMode(database: Database): void {
  for (let waited = 0; ; waited += WAL_RETRY_MS) {
    const started = Date.now();
    try {
      database.pragma('journal_mode = WAL');
      return;
    } catch (error) {
      waited += Date.now() - started;
      if (!codeOf(error)?.startsWith('SQLITE_BUSY') || waited >= limits.busyTimeoutMs) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, WAL_RETRY_MS);
    }
  }
}
