import { mkdir, readdir } from 'node:fs/promises';
import { join, relative, resolve } from 'node:path';
import { UserError } from '../../common/errors';
import { isInside } from '../../common/files/paths';
import type { Applied, Change, Commit } from '../../contract/changes';
import { applyChange } from './apply';
import { removeFolder } from './files';
import { readableNames } from './git';
import { writeOwnRepository } from './own-repository';
import type { SnapshotStore } from './store';
import { inTurn, listIgnored, readFiles, refreshIndex, type SavedIndex, saveIndex, type WorkTree } from './work-tree';

/** A second, and a little for the file system's coarser clock. */
const SETTLING_MS = 1020;
const ON_EVERY_CORE = { 'checkout.workers': '0' };

/**
 * The files of one attempt, in a repository of their own. Its `.git` is the worker's to use or spoil: after making
 * it, we never read it.
 */
export class Workspace {
  private timer: NodeJS.Timeout | undefined;
  private settling: Promise<unknown> | undefined;
  private readonly giveUp = new AbortController();
  /** Files that count as changes even if git ignores them. */
  private readonly included = new Set<string>();

  private constructor(
    private readonly store: SnapshotStore,
    readonly base: Commit,
    readonly folder: string,
    private index?: SavedIndex,
  ) {
    if (index) this.settleAfter(index.seconds);
  }

  /** Checks `base` out in a new or empty folder. Failing or being aborted, it leaves no folder. */
  static async create(store: SnapshotStore, base: Commit, folder: string, signal: AbortSignal): Promise<Workspace> {
    signal.throwIfAborted();
    const repository = await store.repository();
    const top = resolve(folder);
    await mkdir(top, { recursive: true, mode: 0o700 });
    if ((await readdir(top)).length > 0) throw new UserError(`${top} cannot be a workspace: it is not empty.`);
    const gitFolder = join(top, '.git');
    const index = join(gitFolder, 'index');
    await mkdir(gitFolder);
    const steps = await Promise.allSettled([
      repository.onFiles(top, index).with({ signal, config: ON_EVERY_CORE }).run('read-tree', '--reset', '-u', base),
      writeOwnRepository(repository, gitFolder, base),
    ]);
    const failure = steps.find((step) => step.status === 'rejected');
    if (!failure) return new Workspace(store, base, top, await saveIndex(index));
    await removeFolder(top);
    throw failure.reason;
  }

  /** A workspace that a crash left behind. */
  static open(store: SnapshotStore, base: Commit, folder: string): Workspace {
    return new Workspace(store, base, resolve(folder));
  }

  /** The files as they are now, as a child of the base; the base itself if nothing changed. The worker may be running. */
  async capture(): Promise<Commit> {
    const files = await this.files();
    const { repository } = files;
    const [{ tree }, baseTree] = await Promise.all([
      inTurn(files, (scratch) => readFiles(files, scratch, [...this.included])),
      repository.git.run('rev-parse', `${this.base}^{tree}`),
    ]);
    return tree === baseTree ? this.base : repository.commit(tree, this.base, "A task's changes");
  }

  /** Merges a child job's changes into the live files, wholly or not at all. */
  async absorb(change: Change): Promise<Applied> {
    const applied = await applyChange(await this.files(), change);
    if ('files' in applied) this.include(applied.files);
    return applied;
  }

  /** Makes files part of every capture, ignored or not. Those outside the workspace are passed over. */
  include(paths: string[]): void {
    for (const path of paths.map((each) => resolve(this.folder, each))) {
      if (isInside(path, this.folder)) this.included.add(Buffer.from(relative(this.folder, path)).toString('latin1'));
    }
  }

  /** The files and whole folders that no capture takes, because git ignores them. */
  async ignored(): Promise<string[]> {
    const files = await this.files();
    return readableNames(await inTurn(files, (scratch) => listIgnored(files, scratch)));
  }

  /** Fails whatever is reading or writing its files, now and from now on. */
  abandon(reason: Error): void {
    this.giveUp.abort(reason);
  }

  /** Ends its work in the background, after which the folder may be deleted. */
  async close(): Promise<void> {
    clearTimeout(this.timer);
    await this.settling;
  }

  /**
   * Git rereads every file that was written in the same second as the index, which at first is most of them. Doing
   * that once, while the worker runs, takes it off every capture. If it fails, captures are only slower.
   */
  private settleAfter(seconds: number): void {
    const settle = async (): Promise<void> => {
      this.index = await refreshIndex(await this.files());
    };
    const start = (): void => {
      this.settling = settle().catch(() => undefined);
    };
    this.timer = setTimeout(start, Math.max(0, seconds * 1000 + SETTLING_MS - Date.now())).unref();
  }

  private async files(): Promise<WorkTree> {
    const repository = await this.store.repository();
    return {
      repository,
      top: this.folder,
      opensSubmodules: false,
      signal: this.giveUp.signal,
      tracked: async () => this.index ?? this.base,
    };
  }
}
