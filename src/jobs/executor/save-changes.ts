import { messageOf } from '../../common/errors';
import type { Commit } from '../../contract/changes';

/** The commit of a workspace's final files, or why they could not be saved, in which case its folder must be kept. */
export type Saved = { result?: Commit; fault?: string };

/** Waits for the final capture of the workspace at `top`. */
export function saveChanges(top: string, capturing: Promise<Commit>): Promise<Saved> {
  return capturing.then(
    (result) => ({ result }),
    (error) => ({ fault: `its changes could not be saved, and are left in ${top}: ${messageOf(error)}` }),
  );
}
