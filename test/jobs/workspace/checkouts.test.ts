import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { withoutRepositoryVariables } from '../../../src/common/git';
import { findCheckout } from '../../../src/jobs/workspace/checkout';
import { SnapshotStore } from '../../../src/jobs/workspace/store';
import { contents, Project } from './project';

const TWO_FOLDERS = 'mkdir in out; echo a >in/a; echo b >out/b; echo c >out/c; save';
const SUBMODULE = `git init -q ../lib; (cd ../lib; echo 1 >f; save)
  git -c protocol.file.allow=always submodule -q add ../lib lib; save`;

describe('findCheckout', () => {
  test('gives the top and the way down from it, through symlinks', async () => {
    const project = new Project('mkdir -p a/ż; ln -s "$PWD/a/ż" ../link');
    expect(await findCheckout(project.project)).toEqual({ top: project.project, prefix: '' });
    expect(await findCheckout(project.path('../link'))).toEqual({ top: project.project, prefix: 'a/ż' });
  });

  test('finds none without a repository, or without git', async () => {
    const project = new Project();
    expect(await findCheckout(project.home)).toBeUndefined();
    vi.stubEnv('PATH', project.home);
    expect(await findCheckout(project.project)).toBeUndefined();
  });

  test.each([
    ['echo "[" >.git/config', /bad config/],
    ['rm -rf .git; echo "gitdir: ../gone" >.git', /git rev-parse failed/],
  ])('a repository that git refuses is an error: %s', async (script, reason) => {
    await expect(findCheckout(new Project(script).project)).rejects.toThrow(reason);
  });

  const knowsOwners = execFileSync('git', ['help', '--config']).includes('safe.directory');
  test.runIf(process.getuid?.() === 0 && knowsOwners)("someone else's repository is an error", async () => {
    await expect(findCheckout(new Project('chown -R 12345 .').project)).rejects.toThrow(/safe\.directory/);
  });
});

test('a snapshot is what the person sees, on top of their HEAD', async () => {
  const project = new Project(`for f in staged edited gone assumed skipped; do echo old >$f; done; save
    echo stashed >edited; as_test stash -q; echo index >staged; git add staged; rm gone
    git update-index --assume-unchanged assumed; git update-index --skip-worktree skipped
    for f in staged edited assumed skipped untracked intended; do echo new >$f; done; git add -N intended`);
  const { folder, sh } = await project.workspace();
  expect(contents(folder)).toEqual(contents(project.project));
  expect(sh('git rev-parse HEAD^')).toBe(project.sh('git rev-parse HEAD'));
  expect(await project.roundTrip('echo more >>assumed; echo more >>untracked')).toEqual(['assumed', 'untracked']);
});

test.each([
  ['no commit', 'echo 1 >a', ''],
  ['nothing at all', '', ''],
  ['SHA-256', 'echo 1 >a; save', '--object-format=sha256'],
  ['a split index', 'git config core.splitIndex true; echo 1 >a; save; echo 2 >b', ''],
  ['a locked index', 'echo 1 >a; save; touch .git/index.lock', ''],
  ['signed commits', 'save; git config --global commit.gpgsign true; git config --global gpg.program false', ''],
  ['no identity', 'save; git config --global user.useConfigOnly true', ''],
  [
    'a shallow clone',
    'save; save; mv .git ../origin; git clone -q --depth 1 "file://$PWD/../origin" .; test -f .git/shallow',
    '',
  ],
  [
    'hooks',
    `save; mkdir ../hooks; git config --global core.hooksPath "$PWD/../hooks"
     for hook in pre-commit post-index-change reference-transaction; do
       printf '#!/bin/sh\\ntouch "%s/.git/ran"; exit 1' "$PWD" >../hooks/$hook; chmod +x ../hooks/$hook; done`,
    '',
  ],
])('a repository with %s', async (_name, setup, init) => {
  const project = new Project(setup, init);
  expect(await project.roundTrip('echo 2 >a; git add a; git commit -qm work')).toEqual(['a']);
});

test.each(['linked', 'odd: "name\nż'])('a linked worktree at %j', async (name) => {
  const project = new Project(`echo 1 >a; save; echo junk >>.git/info/exclude; mv "$PWD" '../${name}.main'
    cd '../${name}.main'; git worktree add -q --detach '../my project'`);
  const gitFolder = project.path(`../${name}.main/.git`);
  expect(await project.roundTrip('echo 2 >a; git stash -q; echo 3 >a; touch junk', gitFolder)).toEqual(['a']);
});

test('a merge in progress is seen with its conflict markers', async () => {
  const project = new Project(`echo 1 >a; echo 1 >b; save; git checkout -qb other; echo 2 >a; echo 2 >b; save
    git checkout -q main; echo 3 >a; rm b; save; as_test merge other || rm b`);
  expect(await project.roundTrip('grep "<<<<" a; test ! -e b; echo 4 >a')).toEqual(['a']);
});

describe.each(['--no-sparse-index', '--sparse-index'])('a sparse checkout, %s', (option) => {
  const setup = `${TWO_FOLDERS}; git sparse-checkout init --cone ${option}; git sparse-checkout set in; test ! -e out`;

  test('gives the worker every file, and takes back edits to any', async () => {
    const project = new Project(setup);
    expect(await project.roundTrip('echo 2 >>in/a; echo 2 >>out/b; test -f out/c')).toEqual(['in/a', 'out/b']);
    expect(project.exists('out/c')).toBe(false);
  });

  test('refuses a deletion that it cannot show', async () => {
    const project = new Project(setup);
    expect(await project.store.apply(await project.change('rm out/b'))).toEqual({ conflicts: ['out/b'] });
    expect(project.exists('out')).toBe(false);
  });
});

test('a partial clone fetches what it lacks into the store', async () => {
  const project = new Project(`${TWO_FOLDERS}; git config uploadpack.allowFilter true; mv .git ../origin; rm -r in out
    git clone -q --filter=blob:none --sparse "file://$PWD/../origin" .; git sparse-checkout set in`);
  expect(await project.roundTrip('echo 2 >>out/b')).toEqual(['out/b']);
});

describe('submodules', () => {
  test('one that is checked out is there as files, and edits go back into it', async () => {
    const project = new Project(`${SUBMODULE}; echo unsaved >>lib/f`);
    expect(await project.roundTrip('grep unsaved lib/f; echo 2 >>lib/f')).toEqual(['lib/f']);
    expect(project.sh('git -C lib status --porcelain')).toBe(' M f\n');
  });

  test('one that is not is an empty folder, and never a change', async () => {
    const project = new Project(`${SUBMODULE}; git submodule -q deinit lib`);
    expect(await project.roundTrip('rmdir lib; echo 1 >a')).toEqual(['a']);
  });
});

test("git's variables in our own environment are not followed", async () => {
  const project = new Project('echo 1 >a; save; git init -q ../other');
  const other = contents(project.path('../other/.git'));
  for (const name of ['DIR', 'COMMON_DIR', 'WORK_TREE', 'OBJECT_DIRECTORY']) {
    vi.stubEnv(`GIT_${name}`, project.path('../other/.git'));
  }
  vi.stubEnv('GIT_INDEX_FILE', project.path('../other/.git/index'));
  vi.stubEnv('GIT_AUTHOR_DATE', 'nonsense');
  expect((await findCheckout(project.project))?.top).toBe(project.project);
  expect(await project.roundTrip('echo 2 >a')).toEqual(['a']);
  expect(contents(project.path('../other/.git'))).toEqual(other);
  expect(withoutRepositoryVariables({ GIT_DIR: 'a', GIT_SSH: 'b', C: 'c' })).toEqual({ GIT_SSH: 'b', C: 'c' });
});

test('a store without a checkout has nothing to snapshot', async () => {
  const store = new SnapshotStore(join(new Project().state, 'cache'));
  await expect(store.snapshot()).rejects.toThrow('belongs to no checkout');
});
