import { messageOf } from '../../common/errors';
import type { Commit } from '../../contract/changes';
import type { Workspace } from '../workspace/workspace';

const SAVING_SECONDS = 60;

/** The commit of a workspace's final files, or why they could not be saved, in which case its folder must be kept. */
export type Saved = { result?: Commit; fault?: string };

/** Closes a workspace and runs its final `capture`, with a time limit. */
export async function saveChanges(workspace: Workspace, capture: () => Promise<Commit>): Promise<Saved> {
  const tooSlow = (): void => workspace.abandon(new Error(`it took more than ${SAVING_SECONDS} s`));
  const timer = setTimeout(tooSlow, SAVING_SECONDS * 1000);
  const closing = workspace.close();
  const saved = await capture().then(
    (result) => ({ result }),
    (error) => ({ fault: `its changes could not be saved, and are left in ${workspace.folder}: ${messageOf(error)}` }),
  );
  await closing;
  clearTimeout(timer);
  return saved;
}
