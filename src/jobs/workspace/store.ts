import { realpathSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { UserError } from '../../common/errors';
import type { Applied, Change, Commit, Merge } from '../../contract/changes';
import { applyChange } from './apply';
import { differences } from './differences';
import { readableNames } from './git';
import { mergeTrees } from './merge';
import { Repository } from './repository';
import { forgetRuns, keepCommits } from './retention';
import { inTurn, readFiles, saveIndex, type WorkTree } from './work-tree';

const NO_SUCH_COMMIT = 1;

/**
 * The commits of all the runs in one checkout: a bare repository, made on first use, that borrows the checkout's
 * objects and adds nothing to its `.git`. Without a checkout it is a remote worker's cache.
 */
export class SnapshotStore {
  private opened: Repository | undefined;

  constructor(
    private readonly folder: string,
    private readonly checkoutTop?: string,
  ) {}

  /** What the person sees, uncommitted and untracked files included, as a child of their HEAD if they have one. */
  async snapshot(): Promise<Commit> {
    const files = await this.checkout();
    const { repository } = files;
    const [{ tree }, head] = await Promise.all([
      inTurn(files, (scratch) => readFiles(files, scratch)),
      repository.personal.with({ answers: [NO_SUCH_COMMIT] }).run('rev-parse', '--quiet', '--verify', 'HEAD'),
    ]);
    return repository.commit(tree, head, 'The files as the job found them');
  }

  /** Merges a change into a commit, with `change.from` as the base. */
  async merge(onto: Commit, change: Change): Promise<Merge> {
    if (onto === change.from) return { commit: change.to };
    if (change.from === change.to) return { commit: onto };
    const repository = await this.repository();
    const merged = await mergeTrees(repository, onto, change);
    return 'tree' in merged ? { commit: await repository.commit(merged.tree, onto, "A task's changes") } : merged;
  }

  /** The files that a change touches, relative to the top, with both names of a rename. */
  async changedFiles({ from, to }: Change): Promise<string[]> {
    if (from === to) return [];
    const { git } = await this.repository();
    return readableNames((await differences(git, 'diff-tree', from, to)).map(({ name }) => name));
  }

  /** Writes a change as a patch for `git apply`. */
  async writePatch({ from, to }: Change, file: string): Promise<void> {
    const { git } = await this.repository();
    await git.run('diff-tree', '--binary', '--full-index', '--find-renames', `--output=${resolve(file)}`, from, to);
  }

  /** Merges a change into the person's files, wholly or not at all. Their index, refs and stash are left alone. */
  async apply(change: Change): Promise<Applied> {
    return applyChange(await this.checkout(), change);
  }

  /** Keeps every change between two of these commits appliable until `forget`. Calls for one run add up. */
  async keep(runId: string, commits: Commit[]): Promise<void> {
    await keepCommits(await this.repository(), runId, commits);
  }

  /** Lets go of the runs' commits. What only they held is deleted by the first call after it is a day old. */
  async forget(runIds: string[]): Promise<void> {
    await forgetRuns(await this.repository(), runIds);
  }

  /** The repository itself, for this folder's other modules. */
  async repository(): Promise<Repository> {
    this.opened ??= await Repository.open(resolve(this.folder), this.checkoutTop && realpathSync(this.checkoutTop));
    return this.opened;
  }

  private async checkout(): Promise<WorkTree> {
    const repository = await this.repository();
    const { source } = repository;
    if (!source) throw new UserError(`The store in ${this.folder} belongs to no checkout.`);
    const index = join(source.gitFolder, 'index');
    return { repository, top: source.top, opensSubmodules: true, tracked: () => saveIndex(index) };
  }
}
