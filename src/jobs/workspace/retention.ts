import { existsSync } from 'node:fs';
import { readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { UserError } from '../../common/errors';
import type { Commit } from '../../contract/changes';
import { ABSENT, differences, GITLINK } from './differences';
import { entryAt } from './files';
import { asLines } from './git';
import type { Repository } from './repository';

/** Younger objects may belong to a run that has not kept them yet. Git renews an object's time when it reuses it. */
const GRACE_MS = 24 * 60 * 60 * 1000;
const LIST_COMMITS = ['rev-list', '--no-walk', '--stdin'];
const LOCK_PATIENCE = { 'core.filesRefLockTimeout': '10000', 'core.packedRefsTimeout': '10000' };

/**
 * Gives commits refs, and copies in what a change between any two of them needs: their trees, and the
 * files in which they differ. The checkout may then rewrite and prune its history.
 */
export async function keepCommits(repository: Repository, runId: string, commits: Commit[]): Promise<void> {
  const refs = refsOf(runId);
  if (commits.length === 0) return;
  const { git } = repository;
  const distinct = [...new Set(commits)];
  const updates = distinct.map((commit) => `update ${refs}${commit} ${commit}`);
  const [blobs, trees] = await Promise.all([
    differingBlobs(repository, distinct),
    objectsOf(repository, commits, '--filter=blob:none'),
    updateRefs(repository, updates),
  ]);
  const borrowed = [...new Set([...trees, ...blobs])].filter((id) => !owns(repository, id));
  if (borrowed.length === 0) return;
  const pack = await git.with({ input: asLines(borrowed) }).output('pack-objects', '-q', '--window=0', '--stdout');
  await git.with({ input: pack, env: { GIT_ALTERNATE_OBJECT_DIRECTORIES: undefined } }).run('unpack-objects', '-q');
}

/** Drops the runs' refs, then every old object that no other run holds. */
export async function forgetRuns(repository: Repository, runIds: string[]): Promise<void> {
  if (runIds.length === 0) return;
  const dropped = new Set(runIds.map(refsOf));
  const refs = await repository.git.lines('for-each-ref', '--format=%(refname)');
  const doomed = refs.filter((ref) => dropped.has(ref.slice(0, ref.lastIndexOf('/') + 1)));
  const deletions = doomed.map((ref) => `delete ${ref}`);
  await updateRefs(repository, deletions);

  // `git prune` won't do: it walks the checkout's whole history, and fails where that has been rewritten.
  const held = await heldObjects(repository);
  const fanOut = (await readdir(repository.objects)).filter((name) => /^[0-9a-f]{2}$/.test(name));
  for (const start of fanOut) await expire(join(repository.objects, start), (rest) => held.has(start + rest));
  await expire(join(repository.folder, 'scratch'), () => false);
}

/** Every version of the files that are not the same in all of the commits. */
async function differingBlobs({ git }: Repository, [first, ...others]: Commit[]): Promise<string[]> {
  if (others.length === 0) return [];
  const pairs = git.with({ input: asLines(others.map((other) => `${other} ${first}`)) });
  const edits = await differences(pairs, 'diff-tree', '--stdin', '--no-commit-id');
  const versions = edits.flatMap(({ before, after }) => [before, after]);
  return versions.filter(({ mode }) => mode !== ABSENT && mode !== GITLINK).map(({ id }) => id);
}

/** The objects of every kept commit, and of those of their ancestors that the store made. */
async function heldObjects(repository: Repository): Promise<Set<string>> {
  const commits = new Set<Commit>();
  let found = await repository.git.lines('for-each-ref', '--format=%(objectname)');
  while (found.length > 0) {
    for (const commit of found) commits.add(commit);
    const lines = await repository.git.with({ input: asLines(found) }).lines(...LIST_COMMITS, '--parents');
    found = lines.flatMap((line) => line.split(' ')).filter((id) => !commits.has(id) && owns(repository, id));
  }
  return new Set(commits.size > 0 ? await objectsOf(repository, [...commits], '--missing=allow-any') : []);
}

function objectsOf({ git }: Repository, commits: Commit[], option: string): Promise<string[]> {
  return git.with({ input: asLines(commits) }).lines(...LIST_COMMITS, '--objects', '--no-object-names', option);
}

async function expire(folder: string, isHeld: (name: string) => boolean): Promise<void> {
  for (const name of await readdir(folder)) {
    const entry = isHeld(name) ? undefined : entryAt(join(folder, name));
    if (entry && entry.mtimeMs < Date.now() - GRACE_MS) await rm(join(folder, name), { recursive: true, force: true });
  }
}

function updateRefs({ git }: Repository, commands: string[]): Promise<string> {
  return git.with({ input: asLines(commands), config: LOCK_PATIENCE }).run('update-ref', '--stdin');
}

function owns({ objects }: Repository, id: string): boolean {
  return existsSync(join(objects, id.slice(0, 2), id.slice(2)));
}

function refsOf(runId: string): string {
  if (!/^[\w-]+$/.test(runId)) throw new UserError(`${JSON.stringify(runId)} is not the id of a run.`);
  return `refs/runs/${runId}/`;
}
