import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

/** The installed package's folder. This file and every bundle lie one folder below it. */
export const PACKAGE_ROOT = dirname(import.meta.dirname);

/** The `orchestrator` executable. */
export const EXECUTABLE = join(PACKAGE_ROOT, 'bin', 'orchestrator.js');

/** `require`, for the libraries that are installed beside the package and not bundled into it. */
export const requirePackage = createRequire(EXECUTABLE);

/** One of the built files. */
export function bundlePath(name: string): string {
  return join(PACKAGE_ROOT, 'dist', name);
}

/** Loads a CommonJS bundle that is built apart because few callers need it. */
export function requireBundle<Exports>(name: string): Exports {
  return require(bundlePath(name));
}
