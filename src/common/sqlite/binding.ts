import { existsSync, readFileSync } from 'node:fs';
import { join, sep } from 'node:path';
import type BetterSqlite3 from 'better-sqlite3';
import { version as bundledVersion } from 'better-sqlite3/package.json';
import { messageOf } from '../errors';
import { PACKAGE_ROOT } from '../files/package-root';
import { ancestors } from '../files/paths';

const LIBRARY = 'better-sqlite3';
/** A clone's lock file pins one version for all Nodes, so it also installs the portable one under this name. */
const PORTABLE_COPY = 'better-sqlite3-portable';
// From this major version on, the library ships one binding for every Node that has this Node-API version, and needs no
// install script. On an older Node that binding crashes.
const PORTABLE = { major: 13, nodeApi: 10 };
const BINDING_FAULT = /NODE_MODULE_VERSION|bindings file|Cannot find module|\.node\b|self-register/;

let library: { Database: typeof BetterSqlite3; nativeBinding?: string } | undefined;

/** Connects through better-sqlite3, which is loaded on first use: most hook calls of workers never need it. */
export function connect(file: string, timeout: number): BetterSqlite3.Database {
  library ??= loadLibrary();
  try {
    return new library.Database(file, { timeout, nativeBinding: library.nativeBinding });
  } catch (error) {
    if (!BINDING_FAULT.test(messageOf(error))) throw error;
    // Unlike `npm rebuild`, this runs the script even where npm blocks install scripts, as npm 12 does by default.
    throw bindingFault(`npm run install --prefix "${folderOf(LIBRARY)}"`);
  }
}

function loadLibrary(): NonNullable<typeof library> {
  const takesPortable = Number(process.versions.napi) >= PORTABLE.nodeApi;
  const folder = (takesPortable && folderOf(PORTABLE_COPY)) || folderOf(LIBRARY);
  if (!folder) throw new Error(`${LIBRARY} is not installed. Fix it with: install the package again`);
  const { version } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  if (!takesPortable && Number.parseInt(version, 10) >= PORTABLE.major) throw bindingFault(downgradeCommand(folder));
  if (version !== bundledVersion) return { Database: require(folder) };
  // The bundled copy of this version's JavaScript saves loading a dozen files, which is a tenth of a cold hook call.
  return { Database: require('better-sqlite3'), nativeBinding: join(folder, 'build/Release/better_sqlite3.node') };
}

function downgradeCommand(folder: string): string {
  const owner = folder.slice(0, folder.lastIndexOf(`${sep}node_modules${sep}`));
  // In a project, leaving out the dev dependencies could remove this very package.
  const omit = owner === PACKAGE_ROOT ? ' --omit=dev' : '';
  const install = `npm install ${LIBRARY}@${PORTABLE.major - 1} --no-save --ignore-scripts${omit} --prefix "${owner}"`;
  return `${install} && npm run install --prefix "${folder}"`;
}

function bindingFault(command: string): Error {
  return new Error(
    `the SQLite binding is missing or was built for another Node than ${process.version}. Fix it with: ${command}`,
  );
}

function folderOf(library: string): string | undefined {
  return ancestors(PACKAGE_ROOT)
    .map((folder) => join(folder, 'node_modules', library))
    .find((folder) => existsSync(folder));
}
