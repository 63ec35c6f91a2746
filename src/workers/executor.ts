import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { AttemptContext, AttemptSpec, Dispatcher, RunningAttempt } from '../jobs/dispatcher';
import { Execution, removeAttemptFolder, type WorkerHost } from './execution';
import { type Checkout, type Commit, type SnapshotStore, Workspace } from './git';
import { endTree } from './process/end-tree';
import { Reaper } from './process/reaper';
import { writeCommandFolder } from './worker-env';

/** Runs attempts on this machine. As a dispatcher it is the embedded default. */
export class Executor implements Dispatcher, WorkerHost {
  readonly reaper = new Reaper();
  readonly commandFolder: string;

  constructor(
    private readonly folder: string,
    readonly apiUrl: string,
    readonly storeOf: (checkout: Checkout) => SnapshotStore,
  ) {
    this.commandFolder = writeCommandFolder(join(folder, 'bin'));
  }

  dispatch(spec: AttemptSpec, context: AttemptContext): RunningAttempt {
    return new Execution(spec, context, this);
  }

  foldersOf(attemptId: string): { own: string; workspace: string } {
    const own = join(this.folder, 'workspaces', attemptId);
    return { own, workspace: join(own, 'tree') };
  }

  /** Cleans up after an attempt whose executor was killed, and gives the files that were in its workspace. */
  async salvage(
    attempt: { id: string; marker: string; base?: Commit },
    checkout?: Checkout,
  ): Promise<Commit | undefined> {
    await endTree({ marker: attempt.marker });
    const { own, workspace: top } = this.foldersOf(attempt.id);
    const workspace =
      checkout && attempt.base && existsSync(top)
        ? Workspace.open(this.storeOf(checkout), attempt.base, top)
        : undefined;
    const result = await workspace?.capture().catch(() => undefined);
    await removeAttemptFolder(own, workspace);
    return result;
  }
}
