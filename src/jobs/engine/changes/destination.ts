import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Environment } from '../../../common/environment';
import type { Applied, Change } from '../../../contract/changes';
import { Refusal } from '../../../contract/codes';
import { newId } from '../../../contract/ids';
import type { JobRecord } from '../../../contract/records';
import { applyChange } from '../../workspace/apply/apply';
import { Journal } from '../../workspace/apply/journal';
import { findCheckout, gitFoldersOf, hasCommit, unfinishedOperation } from '../../workspace/git/checkout';
import type { SnapshotStore } from '../../workspace/store/store';
import type { Services } from '../live/services';
import { shieldedFromPruning } from './prune';

/** Who asks for an apply or an undo. */
export interface Requester {
  env: Environment;
  cwd?: string;
  /** Whether to write to the checkout around `cwd` even if the job's own still exists. */
  here?: boolean;
}

/** The checkout that was written to, and the files that changed in it. */
export interface Written {
  folder: string;
  files: string[];
}

/** Runs an apply or an undo while no snapshot, no other apply and no pruning can get in its way. */
export function writeInTurn(store: SnapshotStore, work: () => Promise<Written>): Promise<Written> {
  return shieldedFromPruning(() => store.inTurn(work));
}

/** The `usual` checkout or, if that has gone or the caller asks, the caller's checkout of the same repository. */
export async function checkoutToApplyIn(
  job: JobRecord,
  { env, cwd, here }: Requester,
  store: SnapshotStore,
  usual = store.top ?? '',
): Promise<string> {
  if (!here && existsSync(join(usual, '.git'))) return usual;
  const top = cwd && (await findCheckout(cwd, env))?.top;
  if (top) await store.borrowFrom(top);
  const head = top && job.base && (await store.read(job.base)).origin.head;
  if (top && (top === usual || (head ? await hasCommit(top, head, env) : here))) return top;
  const why = here
    ? `this folder is no checkout with the commit that job ${job.id} started from`
    : `${usual} has moved or gone`;
  throw new Refusal(
    'conflict',
    `nothing was written: ${why}. Run this in a checkout of that repository${here ? '' : ', with --here'}`,
  );
}

/** Merges a change into the person's files. `record` runs in the transaction that makes this final. */
export async function writeToCheckout(
  store: SnapshotStore,
  change: Change,
  { top, env }: { top: string; env: Environment },
  { ledger, stateFolder }: Services,
  record: (id: string, made?: Change) => void,
): Promise<Applied> {
  const operation = await unfinishedOperation(top, env);
  if (operation)
    throw new Refusal(
      'conflict',
      `nothing was written: a ${operation} is under way in ${top}. Finish or abort it first`,
    );
  const id = newId();
  const { gitFolder } = await gitFoldersOf(top, env);
  // File watchers pass over `.git`, but a rename from there works only on the same file system.
  const parent = statSync(gitFolder).dev === statSync(top).dev ? gitFolder : top;
  return applyChange(store, await store.incoming(change, env, top), {
    top,
    staging: join(parent, `.orchestrator-${id}`),
    journal: new Journal(stateFolder, id),
    commit: () => store.snapshotNow(env, top),
    record: (made) => ledger.durably(() => record(id, made)),
  });
}
