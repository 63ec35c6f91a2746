import { accessSync, closeSync, constants, existsSync, openSync, readSync, renameSync } from 'node:fs';
import { dirname } from 'node:path';
import { codeOf, messageOf } from '../errors';
import { connect } from './binding';
import type { Database } from './database';

interface DatabaseHealth {
  state: 'absent' | 'sound' | 'damaged' | 'newer' | 'locked' | 'unusable';
  cause?: string;
}

const LOCK_WAIT_MS = 3000;
const HEADER = 'SQLite format 3\0';
const FORMAT_OFFSET = 60;
const SIDE_FILES = ['-wal', '-shm', '-journal'];

/** SQLite's version. Throws if the binding doesn't load. */
export function sqliteVersion(): string {
  return withConnection(':memory:', (database) => String(database.prepare('SELECT sqlite_version()').pluck().get()));
}

/** Checks a database's integrity, its tables and its write lock. It never creates or migrates the database. */
export function examineDatabase(file: string, migrations: readonly string[]): DatabaseHealth {
  if (!existsSync(file)) return { state: 'absent' };
  try {
    accessSync(file, constants.R_OK | constants.W_OK);
    accessSync(dirname(file), constants.W_OK);
    // Check the format first: a newer one may use features that this SQLite would report as damage.
    if (formatInHeader(file) > migrations.length) return { state: 'newer' };
    return withConnection(file, (database) => examine(database, migrations));
  } catch (error) {
    const code = codeOf(error) ?? '';
    if (code.startsWith('SQLITE_BUSY')) return { state: 'locked' };
    return { state: /^SQLITE_(?:CORRUPT|NOTADB)/.test(code) ? 'damaged' : 'unusable', cause: messageOf(error) };
  }
}

/** Renames a damaged database and its side files. Returns the new name, or `undefined` if a process has it open. */
export function setAside(file: string): string | undefined {
  return withConnection(file, (database) => {
    try {
      // Every connection in WAL mode holds a shared lock, even when it is idle.
      database.exec('PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE');
    } catch (error) {
      if (codeOf(error)?.startsWith('SQLITE_BUSY')) return undefined;
    }
    const target = `${file}.damaged-${new Date().toISOString().replace(/\W/g, '')}`;
    // The database is renamed last, so that a new database never finds the old write-ahead log.
    for (const suffix of [...SIDE_FILES, '']) if (existsSync(file + suffix)) renameSync(file + suffix, target + suffix);
    return target;
  });
}

function examine(database: Database, migrations: readonly string[]): DatabaseHealth {
  const format = Number(database.pragma('user_version', { simple: true }));
  if (format > migrations.length) return { state: 'newer' };
  const verdict = String(database.pragma('integrity_check(1)', { simple: true }));
  if (verdict !== 'ok') return { state: 'damaged', cause: verdict.split('\n').at(-1) };
  const present = namesIn(database);
  const expected = withConnection(':memory:', (model) => namesIn(model.exec(migrations.slice(0, format).join(';'))));
  const missing = expected.find((name) => !present.includes(name));
  if (missing) return { state: 'damaged', cause: `${missing} is missing` };
  if (format > 0) database.exec('BEGIN IMMEDIATE; ROLLBACK');
  return { state: 'sound' };
}

function namesIn(database: Database): string[] {
  return database.prepare<[], string>("SELECT type || ' ' || name FROM sqlite_schema").pluck().all();
}

function formatInHeader(file: string): number {
  const header = Buffer.alloc(FORMAT_OFFSET + Int32Array.BYTES_PER_ELEMENT);
  const descriptor = openSync(file, 'r');
  try {
    readSync(descriptor, header);
  } finally {
    closeSync(descriptor);
  }
  return header.toString('latin1').startsWith(HEADER) ? header.readInt32BE(FORMAT_OFFSET) : 0;
}

function withConnection<Result>(file: string, use: (database: Database) => Result): Result {
  const database = connect(file, LOCK_WAIT_MS);
  try {
    return use(database);
  } finally {
    database.close();
  }
}
