import type { ProcessInfo } from './table';

/** How to recognise an attempt's processes: by its marker, or by descent from the process that we started. */
export interface TreeIdentity {
  marker: string;
  leader?: { pid: number; start: number };
}

/** One attempt's processes. They are remembered, so that a process is still known after its parent has exited. */
export class ProcessTree {
  /** Start times by pid. */
  private readonly known = new Map<number, number>();

  constructor(private readonly identity: TreeIdentity) {
    if (identity.leader) this.known.set(identity.leader.pid, identity.leader.start);
  }

  /** The living members of this tree among `processes`. `isUncertain` means that some marker cannot be read yet. */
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

  // Matching by session is safe: the system never reuses a pid while a session still has it as its id.
  private isMember({ pid, parent, session, marker }: ProcessInfo): boolean {
    return (
      this.known.has(pid) || this.known.has(parent) || this.known.has(session) || marker() === this.identity.marker
    );
  }
}
