import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Checkout, Commit } from '../../contract/changes';
import type { AttemptContext, AttemptSpec, Dispatcher, RunningAttempt } from '../../contract/dispatcher';
import { endTree } from '../process/end-tree';
import { Watchdog } from '../process/watchdog';
import { settleJournals } from '../workspace/apply/journal';
import type { ContentsRequest } from '../workspace/copy/contents';
import { describeContents } from '../workspace/copy/contents';
import { Spares } from '../workspace/copy/spares';
import { discard } from '../workspace/disk/remove';
import type { SnapshotStore } from '../workspace/store/store';
import { Workspace } from '../workspace/workspace';
import { attemptFolders } from './attempt-folders';
import { Execution } from './execution';
import { type Saved, saveChanges } from './save-changes';
import { writeCommandFolder } from './worker-env';

/** Runs attempts on this machine. It is the coordinator's dispatcher unless there are remote workers. */
export class Executor implements Dispatcher {
  readonly watchdog = new Watchdog();
  readonly commandFolder: string;
  readonly spares: Spares;

  constructor(
    readonly folder: string,
    readonly apiUrl: string,
    readonly storeOf: (checkout: Checkout) => SnapshotStore,
  ) {
    this.commandFolder = writeCommandFolder(join(folder, 'bin'));
    this.spares = new Spares(folder);
  }

  dispatch(spec: AttemptSpec, context: AttemptContext): RunningAttempt {
    return new Execution(spec, context, this);
  }

  /** Cleans up after an attempt whose executor was killed, and saves the files that were in its workspace. */
  async salvage(attempt: { id: string; marker: string; base?: Commit }, checkout?: Checkout): Promise<Saved> {
    await endTree({ marker: attempt.marker });
    const { own, workspace: top, ready } = attemptFolders(this.folder, attempt.id);
    // A workspace that never became ready is not saved: its missing files would look like deletions.
    const capture = async (store: SnapshotStore, request: ContentsRequest): Promise<Commit> => {
      await settleJournals(own, () => false);
      return new Workspace(store, await describeContents(store, request), own).capture();
    };
    const saved =
      checkout && attempt.base && existsSync(ready)
        ? await saveChanges(
            top,
            capture(this.storeOf(checkout), { commit: attempt.base, checkout: checkout.top, top, env: process.env }),
          )
        : {};
    if (!saved.fault) await discard(own);
    return saved;
  }
}
