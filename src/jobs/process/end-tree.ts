import { type ProcessInfo, readProcesses } from './table';
import { ProcessTree, type TreeIdentity } from './tree';

const GRACE_MS = 2000;
// A process that survives SIGKILL is stuck in the kernel or now belongs to another user, so waiting is useless.
const GIVE_UP_MS = GRACE_MS + 3000;
const UNCERTAIN_MS = 50;
const SWEEP_MS = 10;

interface Shutdown {
  tree: ProcessTree;
  since?: number;
  warned: Set<number>;
  /** The commands that were running when the shutdown began. */
  commands?: string[];
  resolve(commands: string[]): void;
}

const shutdowns = new Set<Shutdown>();

/** Ends all of an attempt's processes: SIGTERM, then SIGKILL after two seconds. Returns the commands that they ran. */
export function endTree(identity: TreeIdentity): Promise<string[]> {
  return new Promise((resolve) => {
    if (shutdowns.size === 0) setImmediate(sweep);
    shutdowns.add({ tree: new ProcessTree(identity), warned: new Set(), resolve });
  });
}

// Reads the process table once for all the trees that are being ended.
function sweep(): void {
  const processes = readProcesses();
  for (const shutdown of shutdowns) {
    if (signalSurvivors(shutdown, processes)) continue;
    shutdowns.delete(shutdown);
    shutdown.resolve(shutdown.commands ?? []);
  }
  if (shutdowns.size > 0) setTimeout(sweep, SWEEP_MS);
}

// Signals a tree's remaining processes. Returns whether the tree must be checked again.
function signalSurvivors(shutdown: Shutdown, processes: ProcessInfo[]): boolean {
  shutdown.since ??= performance.now();
  const elapsed = performance.now() - shutdown.since;
  const { members, isUncertain } = shutdown.tree.membersAmong(processes);
  if (members.length > 0) shutdown.commands ??= commandsOf(members);
  for (const { pid, start } of members) {
    if (elapsed >= GRACE_MS) signal(pid, start, ['SIGKILL']);
    else if (!shutdown.warned.has(pid)) signal(pid, start, ['SIGTERM', 'SIGCONT']);
    shutdown.warned.add(pid);
  }
  return members.length > 0 ? elapsed < GIVE_UP_MS : isUncertain && elapsed < UNCERTAIN_MS;
}

// Lists only processes without children: a parent is usually a shell or a wrapper, and its child tells more.
function commandsOf(members: ProcessInfo[]): string[] {
  const parents = new Set(members.map(({ parent }) => parent));
  return members.flatMap(({ pid, command }) => (parents.has(pid) ? [] : command() || []));
}

function signal(pid: number, start: number, names: NodeJS.Signals[]): void {
  if (readProcesses(pid)[0]?.start !== start) return;
  try {
    for (const name of names) process.kill(pid, name);
  } catch {
    // The process has just exited.
  }
}
