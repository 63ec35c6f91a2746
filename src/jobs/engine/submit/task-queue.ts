import type { TaskSpec } from '../../../contract/records';

/** Hands out tasks in order, each once all the tasks in its `after` have finished. */
export class TaskQueue {
  private readonly ready: TaskSpec[];
  private handedOut = 0;
  private readonly unfinishedBefore = new Map<string, number>();
  private readonly followers = new Map<string, TaskSpec[]>();

  /** A dependency that is not among `tasks` counts as finished. */
  constructor(tasks: readonly TaskSpec[]) {
    for (const task of tasks) this.followers.set(task.id, []);
    for (const task of tasks) {
      const earlier = [...new Set(task.after)].filter((id) => this.followers.has(id));
      this.unfinishedBefore.set(task.id, earlier.length);
      for (const id of earlier) this.followers.get(id)?.push(task);
    }
    this.ready = tasks.filter((task) => this.unfinishedBefore.get(task.id) === 0);
  }

  next(): TaskSpec | undefined {
    return this.handedOut < this.ready.length ? this.ready[this.handedOut++] : undefined;
  }

  finish(id: string): void {
    for (const follower of this.followers.get(id) ?? []) {
      const left = (this.unfinishedBefore.get(follower.id) ?? 0) - 1;
      this.unfinishedBefore.set(follower.id, left);
      if (left === 0) this.ready.push(follower);
    }
  }

  /** The tasks that still wait for another. */
  waiting(): string[] {
    return [...this.unfinishedBefore].filter(([, count]) => count > 0).map(([id]) => id);
  }
}
