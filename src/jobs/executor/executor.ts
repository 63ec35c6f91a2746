import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Checkout, Commit } from '../../contract/changes';
import type { AttemptContext, AttemptSpec, Dispatcher, RunningAttempt } from '../../contract/dispatcher';
import { endTree } from '../process/end-tree';
import { Watchdog } from '../process/watchdog';
import type { SnapshotStore } from '../workspace/store';
import { Workspace } from '../workspace/workspace';
import { attemptFolders, discard } from './attempt-folders';
import { Execution } from './execution';
import { type Saved, saveChanges } from './save-changes';
import { writeCommandFolder } from './worker-env';

/** Runs attempts on this machine. It is the coordinator's dispatcher unless there are remote workers. */
export class Executor implements Dispatcher {
  readonly watchdog = new Watchdog();
  readonly commandFolder: string;

  constructor(
    readonly folder: string,
    readonly apiUrl: string,
    readonly storeOf: (checkout: Checkout) => SnapshotStore,
  ) {
    this.commandFolder = writeCommandFolder(join(folder, 'bin'));
  }

  dispatch(spec: AttemptSpec, context: AttemptContext): RunningAttempt {
    return new Execution(spec, context, this);
  }

  /** Cleans up after an attempt whose executor was killed, and saves the files that were in its workspace. */
  async salvage(attempt: { id: string; marker: string; base?: Commit }, checkout?: Checkout): Promise<Saved> {
    await endTree({ marker: attempt.marker });
    const { own, workspace: top, ready } = attemptFolders(this.folder, attempt.id);
    // A workspace that never became ready is not saved: its missing files would look like deletions.
    const workspace =
      checkout && attempt.base && existsSync(ready) && Workspace.open(this.storeOf(checkout), attempt.base, top);
    const saved = workspace ? await saveChanges(workspace, () => workspace.capture()) : {};
    if (!saved.fault) await discard(own);
    return saved;
  }
}
