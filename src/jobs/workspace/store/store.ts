import { existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import pLimit from 'p-limit';
import type { Environment } from '../../../common/environment';
import type { Change, Commit, Merge } from '../../../contract/changes';
import { onDisk, readableNames } from '../disk/names';
import { removeFolder } from '../disk/remove';
import { isUnchanged, stampAt } from '../disk/stamp';
import { loadStamps, saveStamps } from '../disk/stamp-file';
import { gitFoldersOf } from '../git/checkout';
import { collectGarbage } from './collect';
import { CommitWriter, readCommit, type Snapshot } from './commits';
import { fromGitView } from './git-view';
import { type Edit, editsBetween, namesToShow, withEdits } from './listing';
import { type Incoming, mergeEdits } from './merge';
import { Objects } from './objects';
import { writePatch } from './patch';
import { type CheckoutFiles, type CheckoutState, readCheckout } from './read-checkout';
import { SavedStates, UNNAMED_STATE } from './saved-states';

const REMEMBERED_SNAPSHOTS = 4;
/** The entries of a store that outlast pruning. `lfs` has the large files of the changes that version 0.1.0 stored. */
const LASTING = /^(?:HEAD|config|objects|files|lfs)$/;

/** The commits that pruning must keep. While `isBusy`, running jobs may have more that the ledger doesn't know yet. */
export type Survivors = () => { kept: Commit[]; dropped: Commit[]; isBusy: boolean };

/**
 * The snapshots and results of all the runs in one checkout. What a change needs stays readable when the checkout has
 * gone. Without a checkout it is a remote worker's cache.
 */
export class SnapshotStore {
  readonly name: string;
  readonly states: SavedStates;
  /** Snapshots and applies take turns, so that no snapshot sees half a change. */
  readonly inTurn = pLimit(1);
  private opened?: Objects;
  private writer?: CommitWriter;
  private files?: CheckoutFiles;
  private readonly remembered = new Map<Commit, Snapshot>();
  private readonly newCommits = new Set<Commit>();
  private readonly writers = new Set<Promise<unknown>>();
  private collecting?: Promise<unknown>;

  constructor(
    private readonly folder: string,
    readonly top?: string,
  ) {
    this.name = basename(folder);
    this.states = new SavedStates(join(folder, 'states'));
  }

  get objects(): Objects {
    const config = join(this.folder, 'config');
    const isSha256 = (): boolean => existsSync(config) && readFileSync(config, 'utf8').includes('sha256');
    this.opened ??= new Objects(this.folder, isSha256() ? 'sha256' : 'sha1');
    return this.opened;
  }

  /** The checkout's files as its latest snapshot found them. */
  get checkoutFiles(): CheckoutFiles {
    this.files ??= loadStamps(join(this.folder, 'files')) ?? new Map();
    return this.files;
  }

  /** What the person sees, with uncommitted and untracked files. `env` is theirs, for their git settings. */
  snapshot(env: Environment, top = this.top): Promise<Commit> {
    return this.inTurn(() => this.snapshotNow(env, top));
  }

  /** The same, for a caller that has its turn already. */
  snapshotNow(env: Environment, top = this.top ?? ''): Promise<Commit> {
    return this.writing(async () => {
      const folders = await gitFoldersOf(top, env);
      this.opened ??= new Objects(this.folder, folders.objectFormat);
      const earlier = top === this.top ? this.checkoutFiles : new Map();
      const stateFolder = dirname(dirname(this.folder));
      const { files, state } = await readCheckout(this.objects, {
        top,
        folders,
        env,
        earlier,
        stateFolder,
      });
      if (files !== earlier && top === this.top) this.saveFiles(files);
      return this.write({
        listing: files,
        origin: { head: state.repositories[0]?.head, state: this.states.save(state) },
      });
    });
  }

  /** The git state that goes with a commit. For an old one, today's has to do. */
  async stateOf(commit: Commit, env: Environment): Promise<CheckoutState> {
    const find = async (each: Commit): Promise<CheckoutState | undefined> =>
      this.states.find((await this.read(each)).origin.state ?? UNNAMED_STATE);
    const state = (await find(commit)) ?? (await find(await this.snapshot(env)));
    if (!state) throw new Error("the checkout's git state is gone");
    for (const { commonFolder, objectFormat } of state.repositories) {
      if (objectFormat === this.objects.format) this.objects.lenders.add(join(commonFolder, 'objects'));
    }
    return state;
  }

  async read(commit: Commit): Promise<Snapshot> {
    const known = this.remembered.get(commit);
    if (!known && this.top && this.objects.lenders.size === 0) await this.borrowFrom(this.top);
    return this.remember(commit, known ?? (await readCommit(this.objects, commit)));
  }

  /** Makes the objects of the repository at `top` readable through the store, if that repository is still there. */
  async borrowFrom(top: string): Promise<void> {
    const folders = await gitFoldersOf(top, process.env).catch(() => undefined);
    if (folders) this.objects.lenders.add(join(folders.commonFolder, 'objects'));
  }

  /** Stores a snapshot. Call it within `writing`. */
  write(snapshot: Snapshot): Commit {
    this.writer ??= new CommitWriter(this.objects);
    const commit = this.noteNew(this.writer.write(snapshot));
    this.remember(commit, snapshot);
    return commit;
  }

  /** Protects a commit that has just been stored, until the ledger has it. */
  noteNew(commit: Commit): Commit {
    this.newCommits.add(commit);
    return commit;
  }

  /** Runs work that adds objects. Pruning waits for it, as those objects belong to no commit yet. */
  async writing<Result>(work: () => Promise<Result>): Promise<Result> {
    while (this.collecting) await this.collecting;
    const running = work();
    this.writers.add(running);
    return running.finally(() => this.writers.delete(running));
  }

  /** A change, ready to be merged into files like those of the checkout at `top`. */
  async incoming(change: Change, env: Environment, top = this.top): Promise<Incoming> {
    const { listing: result, origin } = await this.read(change.to);
    const edits = await this.editsOf(change);
    return {
      ...change,
      result,
      edits: origin.isGitView && top ? await fromGitView(this.objects, edits, top, env) : edits,
    };
  }

  /** Merges a change into a commit, with `change.from` as the base. */
  async merge(onto: Commit, change: Change, env: Environment = process.env): Promise<Merge> {
    if (onto === change.from) return { commit: change.to };
    if (change.from === change.to) return { commit: onto };
    return this.writing(async () => {
      const { listing: ours, origin } = await this.read(onto);
      const incoming = await this.incoming(change, env, origin.isGitView ? '' : this.top);
      const merged = await mergeEdits(this.objects, incoming, { read: async () => ours, commit: async () => onto });
      if ('conflicts' in merged) return { conflicts: readableNames(merged.conflicts) };
      if (merged.edits.length === 0) return { commit: onto };
      const { listing, conflicts } = withEdits(ours, merged.edits);
      if (conflicts.length > 0) return { conflicts: readableNames(conflicts) };
      await this.keep(merged.edits);
      return { commit: this.write({ listing, origin }) };
    });
  }

  async editsOf({ from, to }: Change): Promise<Edit[]> {
    const [before, after] = await Promise.all([this.read(from), this.read(to)]);
    return editsBetween(before.listing, after.listing);
  }

  /** The files that a change touches, relative to the top, with both names of a rename. */
  async changedFiles(change: Change): Promise<string[]> {
    return readableNames(namesToShow(await this.editsOf(change)));
  }

  async writePatch(change: Change, file: string): Promise<void> {
    await writePatch(this.objects, change, await this.editsOf(change), file);
  }

  /** Makes both sides of some edits the store's own, so that they outlast the checkout's history. Call it within `writing`. */
  async keep(edits: Edit[]): Promise<void> {
    const { objects } = this;
    const ids = new Set(edits.flatMap(({ before, after }) => [before?.id || [], after?.id || []].flat()));
    const notOwned = [...(await objects.missingAmong([...ids], objects.ownGit))];
    const missing = await objects.missingAmong(notOwned);
    const borrowed = notOwned.filter((id) => !missing.has(id));
    if (borrowed.length > 0) await objects.pack(borrowed);
    await this.copyFromCheckout(missing, objects);
  }

  /** Stores blobs that a snapshot left in the checkout, as far as its files still hold them. */
  async copyFromCheckout(ids: ReadonlySet<string>, into: Objects): Promise<void> {
    if (ids.size === 0 || !this.top) return;
    for (const [name, entry] of this.checkoutFiles) {
      const path = ids.has(entry.id) && onDisk(this.top, name);
      if (path && isUnchanged(entry, stampAt(path))) await into.readFile(path, { isStored: true });
    }
  }

  /** Deletes all that the surviving commits don't need. */
  async prune(survivors: Survivors): Promise<void> {
    while (this.writers.size > 0 || this.collecting) await Promise.allSettled([...this.writers, this.collecting]);
    const collecting = this.collect(survivors());
    this.collecting = collecting.catch(() => undefined).finally(() => (this.collecting = undefined));
    await collecting;
  }

  private async collect({ kept, dropped, isBusy }: ReturnType<Survivors>): Promise<void> {
    for (const commit of isBusy ? dropped : [...this.newCommits]) this.newCommits.delete(commit);
    this.remembered.clear();
    this.writer = undefined;
    if (!isBusy) this.states.clear();
    if (!existsSync(this.folder) || (kept.length === 0 && !isBusy)) {
      [this.opened, this.files] = [undefined, undefined];
      return removeFolder(this.folder);
    }
    for (const name of isBusy ? [] : readdirSync(this.folder).filter((each) => !LASTING.test(each)))
      await removeFolder(join(this.folder, name));
    for (const name of ['refs', 'scratch']) mkdirSync(join(this.folder, name), { recursive: true });
    const needed = await collectGarbage(this.objects, [...kept, ...this.newCommits]);
    this.saveFiles(new Map([...this.checkoutFiles].filter(([, { id }]) => needed.has(id))));
  }

  private saveFiles(files: CheckoutFiles): void {
    this.files = files;
    saveStamps(join(this.folder, 'files'), files);
  }

  private remember(commit: Commit, snapshot: Snapshot): Snapshot {
    this.remembered.delete(commit);
    this.remembered.set(commit, snapshot);
    for (const old of [...this.remembered.keys()].slice(0, -REMEMBERED_SNAPSHOTS)) this.remembered.delete(old);
    return snapshot;
  }
}
