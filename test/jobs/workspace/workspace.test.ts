import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { removeFolder } from '../../../src/jobs/workspace/files';
import { Workspace } from '../../../src/jobs/workspace/workspace';
import { contents, NEVER, Project } from './project';

const SETUP = 'echo 1 >a; echo 1 >b; save';

test.each([
  ['commits on a branch', 'git checkout -qb other; echo 2 >a; git commit -qam work', ['a']],
  ['stashes', 'echo 2 >b; git stash -q; echo 2 >a', ['a']],
  ['leaves a lock', 'touch .git/index.lock; echo 2 >a', ['a']],
  ['deletes .git', 'rm -rf .git; echo 2 >a', ['a']],
  [
    'hides a file from git',
    'git update-index --assume-unchanged a; echo c >.git/info/exclude; echo 2 | tee a c',
    ['a', 'c'],
  ],
  ['starts repositories', 'git init -q n; git init -q n/m; git init -q empty; touch n/f n/m/f', ['n/f', 'n/m/f']],
  ['commits in a nested repository', 'git init -q n; cd n; touch f; save', ['n/f']],
  [
    'turns a file into a repository',
    'rm a b; git init -q a; git init -q b; touch a/f b/f; cd a; save',
    ['a', 'a/f', 'b', 'b/f'],
  ],
])('the files are captured when the worker %s', async (_what, work, files) => {
  expect(await new Project(SETUP).roundTrip(work)).toEqual(files);
});

test("the worker's hooks and settings are never run", async () => {
  const project = new Project(SETUP);
  const mark = join(project.home, 'mark');
  await project.change(`printf '#!/bin/sh\\ntouch ${mark}.ran' >${mark}; chmod +x ${mark}
    git init -q n; (cd n; touch f; save); echo '* filter=own' >.gitattributes
    for repo in . n; do
      mkdir -p $repo/.git/hooks; cp ${mark} $repo/.git/hooks/post-index-change
      git -C $repo config core.fsmonitor ${mark}; git -C $repo config filter.own.clean ${mark}
    done`);
  expect(existsSync(`${mark}.ran`)).toBe(false);
});

test('a workspace shares no refs, stash or remote, and commits in the name of the person', async () => {
  const project = new Project(`${SETUP}; git tag v1; git remote add origin ../origin; echo 2 >a; as_test stash -q
    git config user.name test; git config alias.mine status`);
  const { sh } = await project.workspace();
  expect(sh('git for-each-ref --format="%(refname)"; git remote; git stash list')).toBe('refs/heads/work\n');
  expect(() => sh('git push')).toThrow('No configured push destination');
  expect(() => sh('git mine')).toThrow('not a git command');
  expect(sh('git commit -q --allow-empty -m work; git log -1 --format=%an')).toBe('test\n');
});

test("capturing leaves the worker's repository alone, and each capture is a child of the base", async () => {
  const project = new Project(SETUP);
  const { from, workspace, folder, sh } = await project.workspace();
  sh('echo 2 >a; git add a; echo 3 >b');
  const before = contents(join(folder, '.git'));
  const first = await workspace.capture();
  expect(contents(join(folder, '.git'))).toEqual(before);
  sh('echo 1 >a');
  const second = await workspace.capture();
  expect(await project.store.changedFiles({ from, to: second })).toEqual(['b']);
  expect(sh(`git rev-parse ${first}^ ${second}^`)).toBe(`${from}\n${from}\n`);
});

test('an edit in the second of the checkout is still seen after the stat data is refreshed', async () => {
  const project = new Project(SETUP);
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => void vi.useRealTimers());
  const { from, workspace, folder, sh } = await project.workspace();
  sh('echo 2 >a; rm b');
  await expect.poll(() => Date.now() - statSync(join(folder, 'a')).mtimeMs).toBeGreaterThan(1000);
  vi.runAllTimers();
  expect(await project.store.changedFiles({ from, to: await workspace.capture() })).toEqual(['a', 'b']);
});

test('a workspace left by a crash can be captured and removed', async () => {
  const project = new Project(`${SETUP}; echo b >.gitignore`);
  const { from, folder, sh } = await project.workspace();
  const found = Workspace.open(project.store, from, folder);
  expect(await found.capture()).toBe(from);
  sh('echo 2 >b');
  expect(await project.store.changedFiles({ from, to: await found.capture() })).toEqual(['b']);
  sh('mkdir -p cache/deep; touch cache/deep/f; ln -s ~ cache/home; chmod 555 cache/deep; chmod 0 cache');
  await removeFolder(found.folder);
  expect([existsSync(folder), existsSync(project.storeFolder)]).toEqual([false, true]);
  await removeFolder(found.folder);
  await expect(found.capture()).rejects.toThrow('no longer a folder');
});

test("children's changes are absorbed beside the worker's own, or not at all", async () => {
  const project = new Project('seq 20 >a; save');
  const { from, workspace, folder, sh } = await project.workspace();
  sh('echo parent >own');
  const base = await workspace.capture();
  const one = await project.change('echo child >>a', base);
  const two = await project.change('echo child >b', base);
  const clash = await project.change('echo other >>a; touch c', base);
  sh('{ echo parent; seq 20; } >a');
  const absorbed = await Promise.all([workspace.absorb(one), workspace.absorb(two)]);
  expect(absorbed).toEqual([{ files: ['a'] }, { files: ['b'] }]);
  const before = contents(folder);
  expect(before.a).toMatch(/parent\n1\n.*20\nchild\n$/s);
  expect(await workspace.absorb(clash)).toEqual({ conflicts: ['a'] });
  expect(contents(folder)).toEqual(before);
  expect(await project.store.changedFiles({ from, to: await workspace.capture() })).toEqual(['a', 'b', 'own']);
});

test('a creation that fails or is aborted leaves no folder, and a used folder is refused', async () => {
  const project = new Project(SETUP);
  const { store, home } = project;
  const base = await store.snapshot();
  const folder = join(home, 'work');
  await expect(Workspace.create(store, '1'.repeat(40), folder, NEVER)).rejects.toThrow('git read-tree failed');
  const stop = new AbortController();
  const creation = Workspace.create(store, base, folder, stop.signal);
  stop.abort(new Error('cancelled'));
  await expect(creation).rejects.toThrow('cancelled');
  expect(existsSync(folder)).toBe(false);
  await expect(Workspace.create(store, base, project.project, NEVER)).rejects.toThrow('not empty');
  expect(project.read('a')).toBe('1\n');
});
