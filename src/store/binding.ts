import { existsSync, readFileSync } from 'node:fs';
import { join, toNamespacedPath } from 'node:path';
import type BetterSqlite3 from 'better-sqlite3';
import { messageOf } from '../errors';
import { PACKAGE_ROOT } from '../package-root';

/** The version of better-sqlite3 whose JavaScript is in the bundle. The build defines it. */
declare const BUNDLED_SQLITE_VERSION: string | undefined;

const LIBRARY = 'better-sqlite3';
const BINDING_FAULT = /NODE_MODULE_VERSION|bindings file|Cannot find module|\.node\b|self-register/;
// From this major on, the library has one binding for all Nodes with this Node-API. On an older Node it crashes.
const PORTABLE = { major: 13, nodeApi: 10 };

let open: ((file: string, timeout: number) => BetterSqlite3.Database) | undefined;

/** Connects through better-sqlite3, which is loaded only now: most calls of workers never need it. */
export function connect(file: string, timeout: number): BetterSqlite3.Database {
  try {
    open ??= bundledLibrary() ?? installedLibrary();
    return open(file, timeout);
  } catch (error) {
    if (!BINDING_FAULT.test(messageOf(error))) throw error;
    throw bindingFault(`rebuild ${LIBRARY}`);
  }
}

// Switched-off install scripts are the usual cause, and would make the command do nothing.
function bindingFault(npmCommand: string): Error {
  return new Error(
    `the SQLite binding is missing or was built for another Node than ${process.version}. Fix it with: npm ${npmCommand} --ignore-scripts=false --prefix "${installFolder()}"`,
  );
}

// Loading the library's dozen files costs a fifth of a cold hook call. The bundled copy fits only its own binding.
function bundledLibrary(): typeof open {
  const folder = join(installFolder(), 'node_modules', LIBRARY);
  const binding = join(folder, 'build/Release/better_sqlite3.node');
  if (typeof BUNDLED_SQLITE_VERSION === 'undefined' || !existsSync(binding)) return undefined;
  if (versionIn(join(folder, 'package.json')) !== BUNDLED_SQLITE_VERSION) return undefined;
  const addon = { exports: {} };
  process.dlopen(addon, toNamespacedPath(binding));
  const Database: typeof BetterSqlite3 = require('better-sqlite3');
  // The library takes a loaded binding too, though its types know only of a path.
  return (file, timeout) => new Database(file, { timeout, nativeBinding: addon.exports as string });
}

function installedLibrary(): NonNullable<typeof open> {
  if (Number(process.versions.napi) < PORTABLE.nodeApi) refusePortableBinding();
  const Database: typeof BetterSqlite3 = require(require.resolve(LIBRARY));
  return (file, timeout) => new Database(file, { timeout });
}

function refusePortableBinding(): void {
  if (Number.parseInt(versionIn(require.resolve(`${LIBRARY}/package.json`)), 10) < PORTABLE.major) return;
  // In a project, leaving out the dev dependencies could remove this very package.
  const omit = installFolder() === PACKAGE_ROOT ? ' --omit=dev' : '';
  throw bindingFault(`install ${LIBRARY}@${PORTABLE.major - 1} --no-save${omit}`);
}

function versionIn(manifest: string): string {
  return JSON.parse(readFileSync(manifest, 'utf8')).version;
}

function installFolder(): string {
  const hasOwnCopy = existsSync(join(PACKAGE_ROOT, 'node_modules', LIBRARY));
  return hasOwnCopy ? PACKAGE_ROOT : join(PACKAGE_ROOT, '..', '..');
}
