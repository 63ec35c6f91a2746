import { join } from 'node:path';
import pLimit from 'p-limit';
import { readTextFile } from '../../../common/files/json-file';
import { writeTextFile } from '../../../common/files/write-file';
import type { Commit } from '../../../contract/changes';
import { readBundle, writeBundle } from '../../../jobs/workspace/store/bundle';
import { Objects } from '../../../jobs/workspace/store/objects';
import { SnapshotStore } from '../../../jobs/workspace/store/store';
import { MAX_KEPT_COMMITS } from '../protocol';
import type { Link } from './link';

/** The commits that are fully cached, least recently used first. */
interface Kept {
  snapshots: Commit[];
  /** The person's HEADs, each with its history. */
  heads: Commit[];
}

/** A remote worker's copy of one repository. It is kept between jobs, so that only new objects are transferred. */
export class Cache {
  readonly store: SnapshotStore;
  /** The person's commits. Workspaces borrow only these, so that no worker's git can reach a snapshot. */
  private readonly history: Objects;
  private readonly keptFile: string;
  private readonly kept: Kept;
  private users = 0;
  /** Runs one download at a time, so that attempts that start together don't each fetch the same commit. */
  private readonly oneAtATime = pLimit(1);

  constructor(folder: string) {
    this.store = new SnapshotStore(folder);
    this.history = new Objects(`${folder}-history`, 'sha1');
    this.keptFile = join(this.history.folder, 'scratch', 'kept.json');
    this.kept = JSON.parse(readTextFile(this.keptFile) ?? '{ "snapshots": [], "heads": [] }');
    this.store.objects.lenders.add(join(this.history.folder, 'objects'));
  }

  /** Runs an attempt. When the last one has ended, the snapshots past the limit are deleted. */
  async use<Result>(work: () => Promise<Result>): Promise<Result> {
    this.users += 1;
    return work().finally(() => {
      this.users -= 1;
      // If this fails, the cache only takes more space.
      if (this.users === 0) this.oneAtATime(() => this.shrink()).catch(() => undefined);
    });
  }

  /** Downloads the checkout's git state of this name, and its history, unless they are cached. */
  fetchState(name: string, link: Link): Promise<void> {
    return this.oneAtATime(async () => {
      const { history, store } = this;
      const state = store.states.find(name) ?? (await link.state());
      const tips = await history.missingAmong(state.repositories.flatMap((each) => each.tips));
      if (tips.size > 0) await download(history, [...tips], this.kept.heads, link);
      this.markUsed(
        'heads',
        state.repositories.flatMap(({ head }) => head ?? []),
      );
      store.states.save(
        { ...state, repositories: state.repositories.map((each) => ({ ...each, commonFolder: history.folder })) },
        name,
      );
    });
  }

  /** Downloads a snapshot unless it is cached. */
  fetch(commit: Commit, link: Link): Promise<void> {
    return this.oneAtATime(async () => {
      const { store, kept } = this;
      if (!kept.snapshots.includes(commit)) {
        await download(store.objects, [commit], [...kept.heads, ...kept.snapshots.slice(-MAX_KEPT_COMMITS)], link);
        // The large files that the snapshot left in the checkout.
        const ids = [...(await store.read(commit)).listing.values()].flatMap(({ id }) => id || []);
        const missing = await store.objects.missingAmong(ids);
        if (missing.size > 0) await download(store.objects, [...missing], [], link);
      }
      this.markUsed('snapshots', [commit]);
    });
  }

  /** Sends the coordinator a snapshot that was made on `base`. */
  async send(commit: Commit, base: Commit, link: Link): Promise<void> {
    if (commit === base) return;
    await this.store.objects.withScratch(async (scratch) => {
      const file = join(scratch, 'bundle');
      await writeBundle(this.store, { wants: [commit], have: [base] }, file);
      await link.upload(commit, file);
    });
    this.markUsed('snapshots', [commit]);
  }

  private markUsed(kind: keyof Kept, commits: Commit[]): void {
    const all = [...this.kept[kind].filter((commit) => !commits.includes(commit)), ...commits];
    this.kept[kind] = kind === 'heads' ? all.slice(-MAX_KEPT_COMMITS) : all;
    writeTextFile(this.keptFile, JSON.stringify(this.kept));
  }

  private async shrink(): Promise<void> {
    if (this.users > 0 || this.kept.snapshots.length <= MAX_KEPT_COMMITS) return;
    this.kept.snapshots = this.kept.snapshots.slice(-MAX_KEPT_COMMITS / 2);
    this.markUsed('snapshots', []);
    await this.store.prune(() => ({ kept: this.kept.snapshots, dropped: [], isBusy: false }));
  }
}

function download(objects: Objects, wants: string[], have: Commit[], link: Link): Promise<void> {
  return objects.withScratch(async (scratch) => {
    const file = join(scratch, 'bundle');
    await link.download({ wants, have }, file);
    await readBundle(objects, file, 'packed');
  });
}
