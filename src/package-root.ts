import { dirname, join } from 'node:path';

/** The installed package's folder. This file and every bundle lie one folder below it. */
export const PACKAGE_ROOT = dirname(import.meta.dirname);

/** The `orchestrator` executable. */
export const EXECUTABLE = join(PACKAGE_ROOT, 'bin', 'orchestrator.js');

/** One of the built files. */
export function bundlePath(name: string): string {
  return join(PACKAGE_ROOT, 'dist', name);
}

/** Loads a CommonJS bundle that is built apart because few callers need it. */
export function requireBundle<Exports>(name: string): Exports {
  return require(bundlePath(name));
}
