import type { ProcessInfo } from './table';

/** What shows that a process is an attempt's: its marker, or descent from the process that we started. */
export interface TreeIdentity {
  marker: string;
  leader?: { pid: number; start: number };
}

/** One attempt's processes. It remembers them, so that one whose parent has gone is still known. */
export class ProcessTree {
  /** Start times by pid. */
  private readonly known = new Map<number, number>();

  constructor(private readonly identity: TreeIdentity) {
    if (identity.leader) this.known.set(identity.leader.pid, identity.leader.start);
  }

  /** Those of `processes` that are this tree's, and whether some other cannot be told yet. */
  membersAmong(processes: readonly ProcessInfo[]): { members: ProcessInfo[]; isUncertain: boolean } {
    const since = this.identity.leader?.start ?? 0;
    const candidates = processes.filter(({ start, pid }) => start >= since && pid !== process.pid);
    for (const { pid, start } of processes) {
      // The pid has been given to another process.
      if (this.known.has(pid) && this.known.get(pid) !== start) this.known.delete(pid);
    }
    for (let size = -1; size < this.known.size; ) {
      size = this.known.size;
      for (const each of candidates) if (this.isMember(each)) this.known.set(each.pid, each.start);
    }
    const living = candidates.filter(({ isZombie }) => !isZombie);
    const members = living.filter(({ pid }) => this.known.has(pid));
    return { members, isUncertain: members.length === 0 && living.some((each) => each.marker() === null) };
  }

  // The system gives a pid to no other process for as long as a session bears it.
  private isMember({ pid, parent, session, marker }: ProcessInfo): boolean {
    return (
      this.known.has(pid) || this.known.has(parent) || this.known.has(session) || marker() === this.identity.marker
    );
  }
}
