import { spawn } from 'node:child_process';
import { mkdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { bundlePath } from '../../common/files/package-root';
import { PRIVATE_FILE, PRIVATE_FOLDER } from '../../common/files/private';
import { claimFile, readAddress } from './address';
import { isAnswering } from './client';

const IDLE_MS = 30 * 60 * 1000;
// A failed start leaves its claim file behind, which blocks further starts for this long.
const CLAIM_MS = 10_000;
// Without these, V8 grows its heap by tens of megabytes, and calls get no noticeably faster.
const NODE_FLAGS = ['--max-semi-space-size=1', '--optimize-for-size'];

/** Starts the resident process for an address file, unless it is running. Throws if another process is starting it. */
export async function startResident(addressFile: string): Promise<void> {
  const claim = claimFile(addressFile);
  mkdirSync(dirname(addressFile), { recursive: true, mode: PRIVATE_FOLDER });
  const claimedAt = statSync(claim, { throwIfNoEntry: false })?.mtimeMs;
  if (claimedAt !== undefined && Math.abs(Date.now() - claimedAt) > CLAIM_MS) rmSync(claim);
  writeFileSync(claim, '', { flag: 'wx', mode: PRIVATE_FILE });
  if (await isAnswering(readAddress(addressFile))) return rmSync(claim);
  // The resident process serves other callers too, so it inherits no variables, open files or working folder.
  const args = [...NODE_FLAGS, bundlePath('resident.cjs'), addressFile, String(IDLE_MS)];
  spawn(process.execPath, args, { env: {}, cwd: '/', detached: true, stdio: 'ignore' }).unref();
}
