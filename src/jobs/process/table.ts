import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { MARKER_VARIABLE } from '../../contract/marker';

export interface ProcessInfo {
  pid: number;
  parent: number;
  /** Its session or, where the system doesn't say, its process group. */
  session: number;
  /** When it started, in the system's own unit. This tells apart two processes that had the same `pid`. */
  start: number;
  isZombie: boolean;
  /** The attempt's marker in its environment. `null` during an `exec`, when the environment cannot be read. */
  marker(): string | null | undefined;
  /** Its program and arguments. */
  command(): string;
}

const MARKER = new RegExp(`(?:^|[\\0 ])${MARKER_VARIABLE}=(\\w+)`);
const KERNEL_THREAD_FLAG = 0x200000;
const MAX_LISTINGS = 5;

export function readProcFolder(pid?: number): ProcessInfo[] {
  if (pid !== undefined) return readProcEntry(pid);
  const found = new Map<string, ProcessInfo[]>();
  // A process may fork and exit while the list is read, so list again until nothing is new.
  for (let listing = 0, before = -1; listing < MAX_LISTINGS && found.size > before; listing++) {
    before = found.size;
    for (const name of readdirSync('/proc')) {
      if (!found.has(name) && /^\d+$/.test(name)) found.set(name, readProcEntry(Number(name)));
    }
  }
  return [...found.values()].flat();
}

export function readPsOutput(pid?: number): ProcessInfo[] {
  const args = [pid === undefined ? 'axeww' : 'eww', '-o', 'pid=,ppid=,pgid=,stat=,lstart=,command='];
  const { stdout } = spawnSync('/bin/ps', [...args, ...(pid === undefined ? [] : ['-p', String(pid)])], {
    encoding: 'utf8',
    env: { LC_ALL: 'C' },
    maxBuffer: Number.POSITIVE_INFINITY,
  });
  const rows = stdout.matchAll(/^ *(\d+) +(\d+) +(\d+) +(\S+) +(\w+ \w+ +\d+ [\d:]+ \d+) (.*)$/gm);
  return [...rows].map(([, id, parent, group, state = '', started = '', command = '']) => ({
    pid: Number(id),
    parent: Number(parent),
    session: Number(group),
    start: Date.parse(started),
    isZombie: state.startsWith('Z'),
    marker: () => MARKER.exec(command)?.[1],
    // `ps` prints the environment right after the arguments, so cut at the first `NAME=`.
    command: () => command.replace(/ \w+=.*/, ''),
  }));
}

/** The machine's processes, or only `pid`. */
export const readProcesses = process.platform === 'linux' ? readProcFolder : readPsOutput;

function readProcEntry(pid: number): ProcessInfo[] {
  const stat = readProcFile(pid, 'stat');
  if (!stat) return [];
  // The fields of proc(5) from the third on. The second, the program's name, may contain spaces and brackets.
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  const field = (number: number): number => Number(fields[number - 3]);
  if (field(9) & KERNEL_THREAD_FLAG) return [];
  let environment: string | undefined;
  const marker = (): string | null | undefined => {
    environment ??= readProcFile(pid, 'environ');
    return environment === '' ? null : MARKER.exec(environment?.replaceAll(' ', '') ?? '')?.[1];
  };
  const command = (): string => (readProcFile(pid, 'cmdline') ?? '').replaceAll('\0', ' ').trim();
  return [{ pid, parent: field(4), session: field(6), start: field(22), isZombie: fields[0] === 'Z', marker, command }];
}

// Reading fails if the process has exited or belongs to another user.
function readProcFile(pid: number, name: string): string | undefined {
  try {
    return readFileSync(`/proc/${pid}/${name}`, 'utf8');
  } catch {
    return undefined;
  }
}
