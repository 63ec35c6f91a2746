import { readFileSync, realpathSync, statfsSync } from 'node:fs';
import { UserError } from '../errors';

/** Linux's type numbers for network file systems, from statfs(2) and each file system's source code. */
const NETWORK_TYPES = new Map([
  [0x6969, 'NFS'],
  [0x517b, 'SMB'],
  [0xff534d42, 'SMB'],
  [0xfe534d42, 'SMB'],
  [0x5346414f, 'AFS'],
  [0x6b414653, 'AFS'],
  [0x00c36400, 'Ceph'],
  [0x0bd00bd0, 'Lustre'],
  [0x47504653, 'GPFS'],
  [0x19830326, 'BeeGFS'],
]);
// Local and network file systems share this number, and only the table of mounts tells them apart.
const FUSE_TYPE = 0x65735546;
const NETWORK_FUSE = /^fuse\.(sshfs|rclone|glusterfs|ceph-fuse|s3fs|gcsfuse|juicefs)$/;

/** What to do about a state folder that is not on a local disk. */
export const USE_LOCAL_DISK =
  'Set XDG_STATE_HOME, or ORCHESTRATOR_HOME if you use that, to a folder on a local disk, and move what you have there';

/** The name of the network file system that an existing folder is on, if any. This is detected only on Linux. */
export function networkFileSystem(folder: string): string | undefined {
  if (process.platform !== 'linux') return undefined;
  // The number is unsigned and has 32 bits, but Node may give it with its sign extended.
  const type = Number(BigInt.asUintN(32, statfsSync(folder, { bigint: true }).type));
  return type === FUSE_TYPE ? NETWORK_FUSE.exec(mountTypeOf(realpathSync(folder)))?.[1] : NETWORK_TYPES.get(type);
}

/** Throws for a network folder. SQLite's write-ahead log needs shared memory, and corrupts a database without it. */
export function requireLocalDisk(folder: string): void {
  const name = networkFileSystem(folder);
  if (name)
    throw new UserError(`${folder} is on a network file system (${name}), where SQLite is not safe. ${USE_LOCAL_DISK}`);
}

// If several mounts contain the folder, the last one hides the others.
function mountTypeOf(folder: string): string {
  const mounts = readFileSync('/proc/self/mounts', 'utf8')
    .split('\n')
    .map((line) => line.split(' '));
  const holdsFolder = ([, escaped = '']: string[]): boolean => {
    const point = escaped.replace(/\\(\d{3})/g, (_, octal) => String.fromCharCode(Number.parseInt(octal, 8)));
    return point === '/' || (point !== '' && `${folder}/`.startsWith(`${point}/`));
  };
  return mounts.findLast(holdsFolder)?.[2] ?? '';
}
