import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type BetterSqlite3 from 'better-sqlite3';
import { messageOf } from '../errors';
import { PACKAGE_ROOT } from '../package-root';

const BINDING_FAULT = /NODE_MODULE_VERSION|bindings file|Cannot find module|\.node\b|self-register/;

/** Connects through better-sqlite3, which is loaded only now: most calls of workers never need it. */
export function connect(file: string, timeout: number): BetterSqlite3.Database {
  try {
    const Database: typeof BetterSqlite3 = require('better-sqlite3');
    return new Database(file, { timeout, nativeBinding: builtBinding() });
  } catch (error) {
    if (!BINDING_FAULT.test(messageOf(error))) throw error;
    throw new Error(
      `the SQLite binding is missing or was built for another Node than ${process.version}. Fix it with: npm rebuild better-sqlite3 --prefix "${installFolder()}"`,
    );
  }
}

// Naming the compiled binding spares the library a search that costs a tenth of a cold hook call.
function builtBinding(): string | undefined {
  const binding = join(installFolder(), 'node_modules/better-sqlite3/build/Release/better_sqlite3.node');
  return existsSync(binding) ? binding : undefined;
}

function installFolder(): string {
  const hasOwnCopy = existsSync(join(PACKAGE_ROOT, 'node_modules', 'better-sqlite3'));
  return hasOwnCopy ? PACKAGE_ROOT : join(PACKAGE_ROOT, '..', '..');
}
