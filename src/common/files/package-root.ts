import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { ancestors } from './paths';

/** The package's folder, whether this code runs from a bundle or, in a test, from its source. */
export const PACKAGE_ROOT =
  ancestors(import.meta.dirname).find((folder) => existsSync(join(folder, 'package.json'))) ?? '.';

/** The `orchestrator` executable. */
export const EXECUTABLE = join(PACKAGE_ROOT, 'bin', 'orchestrator.js');

/** The path of a built file in `dist/`. */
export function bundlePath(name: string): string {
  return join(PACKAGE_ROOT, 'dist', name);
}
