import { dirname, join } from 'node:path';

/** The installed package's folder. This file and every bundle lie one folder below it. */
export const PACKAGE_ROOT = dirname(import.meta.dirname);

/** The `orchestrator` executable. */
export const EXECUTABLE = join(PACKAGE_ROOT, 'bin', 'orchestrator.js');
