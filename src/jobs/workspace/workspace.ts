import { join, relative, resolve } from 'node:path';
import type { Environment } from '../../common/environment';
import { isInside } from '../../common/files/paths';
import type { Applied, Change, Commit } from '../../contract/changes';
import { newId } from '../../contract/ids';
import { applyChange } from './apply/apply';
import { Journal } from './apply/journal';
import { keepBuilt } from './copy/built';
import type { Contents } from './copy/contents';
import { likelyMissed } from './copy/left-out';
import { NO_TRUE_COPY } from './copy/placed';
import { asName, onDisk, outermost, parentsOf, readableNames } from './disk/names';
import { Pace } from './disk/pace';
import { type Stamp, stampAt, untilClockTicks } from './disk/stamp';
import type { Stamps } from './disk/walk';
import { readEdits } from './result/read-edits';
import { type Scan, scan } from './result/scan';
import { ignoredAmong } from './store/ignore-rules';
import { withEdits } from './store/listing';
import type { SnapshotStore } from './store/store';

/** What a task left that is no part of its result, as names for people. */
export interface Leftovers {
  ignored: string[];
  madeBySetup: string[];
}

/** The files of one attempt. Its `.git` is the worker's to use or spoil: after making it, we never read it. */
export class Workspace {
  readonly top: string;
  /** What it held when its task began. */
  private stamps?: ReadonlyMap<string, Stamp>;
  private madeBySetup: string[] = [];
  private latest?: { scan: Scan; result: ReadonlyMap<string, unknown> };
  /** Files that count as changes even if git ignores them. */
  private readonly included = new Set<string>();

  /** `scratch` is a private folder on the same file system. */
  constructor(
    private readonly store: SnapshotStore,
    readonly contents: Contents,
    private readonly scratch: string,
  ) {
    this.top = contents.relocation.to;
    this.stamps = contents.placed;
  }

  /** Takes the files as they are now as the start, so that what `worker.setup` made is no change. */
  async startAfterSetup(): Promise<void> {
    const { changed, changedIgnored, gone } = await this.scan(new Pace());
    this.madeBySetup = this.namesFor([...changed.keys()]);
    const stamps = new Map([...(this.stamps ?? []), ...changed, ...changedIgnored]);
    for (const name of gone) stamps.delete(name);
    this.stamps = stamps;
    await untilClockTicks(stamps.values());
  }

  /** The base with the task's changes so far; the base itself if there are none. The worker may be running. */
  capture(): Promise<Commit> {
    const { store, top, stamps, included } = this;
    const { commit, snapshot, relocation } = this.contents;
    return store.writing(async () => {
      const pace = new Pace();
      const now = await this.scan(pace);
      const start = {
        top,
        base: snapshot.listing,
        stamps,
        included,
        recordedTarget: (target: string) => relocation.originalTarget(target),
      };
      const edits = await readEdits(store.objects, start, now, pace);
      this.latest = { scan: now, result: new Map(edits.map(({ name, after }) => [name, after])) };
      if (edits.length === 0) return commit;
      await store.keep(edits);
      return store.write({ listing: withEdits(snapshot.listing, edits).listing, origin: snapshot.origin });
    });
  }

  /** Merges a child job's changes into the live files, wholly or not at all. */
  async absorb(change: Change, env: Environment): Promise<Applied> {
    const { store, top, scratch } = this;
    const { relocation } = this.contents;
    const incoming = await store.incoming(change, env);
    const id = newId();
    const applied = await applyChange(store, incoming, {
      top,
      staging: join(scratch, `.${id}`),
      journal: new Journal(scratch, id),
      commit: () => this.capture(),
      links: {
        onDisk: (name, target) => relocation.linkTarget(name, target),
        recorded: (target) => relocation.originalTarget(target),
      },
    });
    if ('files' in applied) for (const { name } of incoming.edits) this.included.add(name);
    return applied;
  }

  /** Makes files part of the result although git ignores them, unless they are copies of the person's ignored files. */
  include(paths: string[]): void {
    const inside = paths.map((path) => resolve(this.top, path)).filter((path) => isInside(path, this.top));
    for (const name of inside.map((path) => asName(relative(this.top, path))))
      if (!this.contents.placed?.has(name)) this.included.add(name);
  }

  /** What the latest capture left out. The paths in `expected` are not worth naming. */
  leftovers(expected: string[]): Leftovers {
    const expectedNames = new Set(expected.map(asName));
    const written = [...this.writtenIgnored()].filter(
      ([name, { kind }]) => kind !== 'folder' && !expectedNames.has(name),
    );
    const touched = new Set(written.flatMap(([name]) => [...parentsOf(name), name]));
    const roots = [...(this.latest?.scan.ignoredRoots ?? [])].filter((name) => touched.has(name));
    return { ignored: this.namesFor(roots), madeBySetup: this.madeBySetup };
  }

  /** The person's ignored files that a task which failed with this output may have missed. */
  likelyMissed(output: string): string[] {
    const { state, placed } = this.contents;
    return likelyMissed(
      state.ignored.filter((name) => !placed?.has(name)),
      output,
    );
  }

  /** Moves what the task built, and what it inherited, to a folder for later tasks. Call it after the last capture. */
  async keepBuilt(folder: string): Promise<void> {
    const { inherited, snapshot } = this.contents;
    const gone = new Set(this.latest?.scan.gone.filter((name) => !snapshot.listing.has(name)));
    const names = [...this.writtenIgnored().keys(), ...inherited.names.filter((name) => !gone.has(name))];
    await keepBuilt(folder, [...new Set(names)], {
      top: this.top,
      deleted: [...inherited.deleted, ...outermost([...gone])],
    });
  }

  private namesFor(names: string[]): string[] {
    const withSlash = (name: string): string =>
      stampAt(onDisk(this.top, name))?.kind === 'folder' ? `${name}/` : name;
    return readableNames(outermost(names).map(withSlash));
  }

  private writtenIgnored(): Stamps {
    const written = new Map(this.latest?.scan.changedIgnored);
    for (const name of this.latest?.result.keys() ?? []) written.delete(name);
    return written;
  }

  private async scan(pace: Pace): Promise<Scan> {
    const { snapshot, state, placed } = this.contents;
    // A copy of the person's ignored files stays out of the result, even if the task rewrites `.gitignore`.
    const copied = state.ignored.filter((name) => placed?.has(name));
    const ignoredOrCopied = async (names: string[]): Promise<Set<string>> =>
      new Set([...copied, ...(await ignoredAmong(this.store.objects, this.top, state.repositories, names))]);
    const rules = { isKnown: (name: string) => snapshot.listing.has(name), ignoredAmong: ignoredOrCopied };
    const now = await scan(this.top, this.stamps ?? new Map(), rules, pace);
    // The next attempt in this workspace replaces these files.
    for (const name of [...now.changed.keys(), ...now.changedIgnored.keys()]) {
      const file = placed?.get(name);
      if (file) file.id = NO_TRUE_COPY;
    }
    return now;
  }
}
