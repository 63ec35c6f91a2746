// Needs Linux, with unshare(1) and faketime(1). STRESS_SEED picks other moments.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';

await import('./clock');
const disk = [process.execPath, ...process.execArgv, join(import.meta.dirname, 'disk.ts')];
execFileSync('unshare', ['--map-root-user', '--mount', ...disk], { stdio: 'inherit' });
await import('./kills');
await import('./apply');
