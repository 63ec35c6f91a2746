import { chmodSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Environment } from '../../../common/environment';
import { PRIVATE_FOLDER } from '../../../common/files/private';
import type { Commit } from '../../../contract/changes';
import { Pace } from '../disk/pace';
import { stampAt } from '../disk/stamp';
import type { Copy } from '../git/index-file';
import type { Snapshot } from '../store/commits';
import type { CheckoutState } from '../store/read-checkout';
import type { SnapshotStore } from '../store/store';
import { addBuilt } from './built';
import { dependenciesOf } from './dependencies';
import { aliasesOf, relocateVariables } from './environment';
import { Filling } from './fill';
import { refreshIndex, writeOwnRepository } from './own-repository';
import type { PlacedFiles } from './placed';
import { NO_TRUE_COPY } from './placed';
import { redirectPython } from './python';
import { Relocation } from './relocation';
import { addIgnored, checkoutSource, wantedOf } from './wanted';

const USUAL_FOLDER_MODE = 0o755;

/** Which workspace to make, and where. */
export interface ContentsRequest {
  commit: Commit;
  /** The person's checkout. On a remote worker it is only a path that links may name. */
  checkout: string;
  top: string;
  env: Environment;
}

/** What a workspace was made from. */
export interface Contents {
  commit: Commit;
  snapshot: Snapshot;
  state: CheckoutState;
  relocation: Relocation;
  /** Unknown for a workspace that a crash left behind. */
  placed?: PlacedFiles;
  /** The ignored names that earlier tasks built or deleted. */
  inherited: { names: string[]; deleted: string[] };
}

/** What is known of a workspace without looking at it. */
export async function describeContents(
  store: SnapshotStore,
  { commit, checkout, top, env }: ContentsRequest,
): Promise<Contents> {
  const state = await store.stateOf(commit, env);
  const relocation = new Relocation(checkout, top, aliasesOf(checkout, env));
  return { commit, snapshot: await store.read(commit), state, relocation, inherited: { names: [], deleted: [] } };
}

interface FillOptions {
  /** What the folder was last filled with, if it is a spare. */
  earlier?: PlacedFiles;
  /** The folders of what earlier tasks built. */
  built: string[];
  scratch: string;
  signal: AbortSignal;
}

/** Gives a workspace its files and its repositories. */
export async function makeContents(
  store: SnapshotStore,
  request: ContentsRequest,
  { earlier: placed = new Map(), built, scratch, signal }: FillOptions,
): Promise<Contents> {
  const { checkout, top, env } = request;
  const pace = new Pace(signal);
  const contents = await describeContents(store, request);
  const {
    snapshot: { listing },
    state,
    relocation,
  } = contents;
  const { objects, checkoutFiles } = store;
  const source = checkoutSource(relocation, listing);
  const wanted = wantedOf(listing, checkoutFiles, source);
  const isDeleted = (name: string): boolean => checkoutFiles.has(name) && !listing.has(name);
  if (store.top)
    addIgnored(wanted, await dependenciesOf(objects, checkout, state.ignored, env, pace), source, isDeleted);
  const deleted = await addBuilt(wanted, built, top, (name) => listing.has(name), pace);

  for (const folder of [top, scratch]) mkdirSync(folder, { recursive: true, mode: PRIVATE_FOLDER });
  chmodSync(top, (stampAt(checkout)?.mode ?? USUAL_FOLDER_MODE) | PRIVATE_FOLDER);
  await new Filling(top, wanted, placed, scratch, objects, pace).run();
  const copyOf = (name: string): Copy => {
    const [original, copy] = [wanted.get(name)?.original, placed.get(name)];
    if (copy?.id === NO_TRUE_COPY) return copy.kind === 'link' ? 'rewritten' : undefined;
    return original && copy && { original, copy };
  };
  const repositories = state.repositories.filter(
    ({ prefix }) => prefix === '' || listing.get(prefix)?.kind === 'folder',
  );
  for (const repository of repositories) writeOwnRepository(repository, relocation, copyOf);
  if (!store.top) await Promise.all(repositories.map((repository) => refreshIndex(repository, top)));
  const names = built.length > 0 ? [...wanted].flatMap(([name, file]) => (file.source.isBuilt ? name : [])) : [];
  return { ...contents, placed, inherited: { names, deleted } };
}

/** The person's environment, changed so that nothing in it leads back to the checkout. */
export function environmentFor({ snapshot, relocation }: Contents, env: Environment, scratch: string): Environment {
  const relocated = { ...relocateVariables(env, relocation), ORCHESTRATOR_CHECKOUT: relocation.from };
  const hasPython = [...snapshot.listing.keys()].some((name) => name.endsWith('.py'));
  return hasPython ? redirectPython(relocated, relocation, join(scratch, 'python')) : relocated;
}
