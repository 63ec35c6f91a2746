import type { AttemptSpec } from '../../contract/dispatcher';
import { someOf } from '../../contract/wording';
import { INCLUDE_FILE } from '../workspace/copy/dependencies';
import type { Workspace } from '../workspace/workspace';
import type { WorkOutcome } from './work';

/** What the person should know of an attempt's files that its changes don't show. */
export function notesOn({ code, output }: WorkOutcome, { work }: AttemptSpec, workspace: Workspace): string[] {
  const copiedByHost = (work.type === 'agent' && work.setup?.ignoredFiles) || [];
  const { ignored, madeBySetup } = workspace.leftovers(copiedByHost.map(({ path }) => path));
  const notes = {
    [`ignored files stay out unless ${INCLUDE_FILE} lists them`]:
      code === 'task_failed' ? workspace.likelyMissed(output) : [],
    'not kept, as git ignores it': ignored,
    'not kept, as worker.setup made it': madeBySetup,
  };
  return Object.entries(notes).flatMap(([lead, names]) => (names.length > 0 ? `${lead}: ${someOf(names)}` : []));
}
