import { join } from 'node:path';
import pLimit from 'p-limit';
import type { Commit } from '../../../contract/changes';
import { readBundle, type SideFiles, writeBundle, writeSideFiles } from '../../../jobs/workspace/bundle';
import { asLines } from '../../../jobs/workspace/git';
import type { Repository } from '../../../jobs/workspace/repository';
import { SnapshotStore } from '../../../jobs/workspace/store';
import { MAX_KEPT_COMMITS } from '../protocol';
import type { Link } from './link';

const REFS = 'refs/kept/';
const LIST_KEPT = ['for-each-ref', '--sort=committerdate', '--format=%(objectname)', REFS];
// Waits for ref locks, which a concurrent `git gc` holds briefly.
const LOCK_TIMEOUTS = { 'core.filesRefLockTimeout': '5000', 'core.packedRefsTimeout': '5000' };

/** A remote worker's copy of one repository. It is kept between jobs, so that only new commits are transferred. */
export class Cache {
  readonly store: SnapshotStore;
  /** The commits that are fully cached, least recently used first. */
  private kept?: Set<Commit>;
  /** Runs one download at a time, so that attempts that start together don't each fetch the same commit. */
  private readonly oneAtATime = pLimit(1);

  constructor(folder: string) {
    this.store = new SnapshotStore(folder);
  }

  /** Downloads a commit unless it is cached. */
  async fetch(commit: Commit, link: Link, sideFiles: SideFiles): Promise<void> {
    const repository = await this.store.repository();
    writeSideFiles(repository, sideFiles);
    if (this.markUsed(commit)) return;
    await this.oneAtATime(async () => {
      this.kept ??= new Set(await repository.git.lines(...LIST_KEPT));
      if (this.markUsed(commit)) return;
      const have = [...this.kept].slice(-MAX_KEPT_COMMITS);
      await repository.withScratch(async (scratch) => {
        const file = join(scratch, 'bundle');
        await link.download(commit, have, file);
        await readBundle(repository, commit, file);
      });
      await this.keep(repository, commit);
    });
    // Each download adds a pack file, so git may need to repack. If that fails, the cache only takes more space.
    const tidy = repository.git.with({ config: { 'gc.autoDetach': 'false' } });
    void tidy.run('gc', '--auto', '--quiet').catch(() => undefined);
  }

  /** Sends the coordinator a commit that was made on `base`. */
  async send(commit: Commit, base: Commit, link: Link): Promise<void> {
    if (commit === base) return;
    const repository = await this.store.repository();
    await repository.withScratch(async (scratch) => {
      const file = join(scratch, 'bundle');
      await writeBundle(repository, commit, [base], file);
      await link.upload(commit, file);
    });
    // If caching fails, the commit is downloaded again when it is needed.
    void this.oneAtATime(() => this.keep(repository, commit)).catch(() => undefined);
  }

  private markUsed(commit: Commit): boolean {
    return Boolean(this.kept?.delete(commit) && this.kept.add(commit));
  }

  private async keep({ git }: Repository, commit: Commit): Promise<void> {
    const all = [...new Set([...(this.kept ?? []), commit])];
    const dropped = all.slice(0, -MAX_KEPT_COMMITS).filter((old) => old !== commit);
    for (const old of dropped) this.kept?.delete(old);
    const commands = [`update ${REFS}${commit} ${commit}`, ...dropped.map((old) => `delete ${REFS}${old}`)];
    await git.with({ input: asLines(commands), config: LOCK_TIMEOUTS }).run('update-ref', '--stdin');
    this.kept?.add(commit);
  }
}
