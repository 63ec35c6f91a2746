import { type ProcessInfo, readProcesses } from './table';
import { ProcessTree, type TreeIdentity } from './tree';

const GRACE_MS = 2000;
// A process that SIGKILL doesn't end is in the kernel, or another user's by now.
const GIVE_UP_MS = GRACE_MS + 3000;
const UNCERTAIN_MS = 50;
const SWEEP_MS = 10;

interface Ending {
  tree: ProcessTree;
  since?: number;
  warned: Set<number>;
  /** The commands that were running at first. */
  commands?: string[];
  resolve(commands: string[]): void;
}

const endings = new Set<Ending>();

/** Ends all of an attempt's processes: SIGTERM, two seconds of grace, then SIGKILL. Gives what they were running. */
export function endTree(identity: TreeIdentity): Promise<string[]> {
  return new Promise((resolve) => {
    if (endings.size === 0) setImmediate(sweep);
    endings.add({ tree: new ProcessTree(identity), warned: new Set(), resolve });
  });
}

// One reading of the process table serves every tree that is ending.
function sweep(): void {
  const processes = readProcesses();
  for (const ending of endings) {
    if (signalSurvivors(ending, processes)) continue;
    endings.delete(ending);
    ending.resolve(ending.commands ?? []);
  }
  if (endings.size > 0) setTimeout(sweep, SWEEP_MS);
}

// Signals what is left of a tree, and says whether to look again.
function signalSurvivors(ending: Ending, processes: ProcessInfo[]): boolean {
  ending.since ??= performance.now();
  const elapsed = performance.now() - ending.since;
  const { members, isUncertain } = ending.tree.membersAmong(processes);
  if (members.length > 0) ending.commands ??= commandsOf(members);
  for (const { pid, start } of members) {
    if (elapsed >= GRACE_MS) signal(pid, start, ['SIGKILL']);
    else if (!ending.warned.has(pid)) signal(pid, start, ['SIGTERM', 'SIGCONT']);
    ending.warned.add(pid);
  }
  return members.length > 0 ? elapsed < GIVE_UP_MS : isUncertain && elapsed < UNCERTAIN_MS;
}

// A process with children is mostly a shell or a launcher, whose child says more.
function commandsOf(members: ProcessInfo[]): string[] {
  const parents = new Set(members.map(({ parent }) => parent));
  return members.flatMap(({ pid, command }) => (parents.has(pid) ? [] : command() || []));
}

function signal(pid: number, start: number, names: NodeJS.Signals[]): void {
  if (readProcesses(pid)[0]?.start !== start) return;
  try {
    for (const name of names) process.kill(pid, name);
  } catch {
    // It has just gone.
  }
}
