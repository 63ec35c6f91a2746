// The programs that some tests need and a machine may lack.
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

function onPath(...names: string[]) {
  const folders = (process.env.PATH ?? '').split(delimiter);
  return folders.flatMap((folder) => names.map((name) => join(folder, name))).find(existsSync);
}

export const chromiumPath = onPath('chromium', 'chromium-browser');
export const sshfsPath = onPath('sshfs');
export const hasExfat = onPath('mount.exfat-fuse') !== undefined;
export const hasLfs = onPath('git-lfs') !== undefined;
export const hasRedis = onPath('redis-server') !== undefined;
export const NO_REDIS = 'redis-server is not on PATH';
