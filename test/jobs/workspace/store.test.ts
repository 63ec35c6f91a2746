import { expect, test, vi } from 'vitest';
import { SnapshotStore } from '../../../src/jobs/workspace/store';
import { Project } from './project';

const AGE_STORE = 'find . -exec touch -t 200101010000 {} +';

test('changes of parallel tasks merge, or name their conflicts', async () => {
  const project = new Project('seq 20 >a; save');
  const { store } = project;
  const one = await project.change('mv a b');
  const two = await project.change('echo two >>a', one.from);
  const merged = await store.merge(one.to, two);
  if (!('commit' in merged)) throw new Error('a conflict');
  expect(await store.changedFiles({ from: one.to, to: merged.commit })).toEqual(['b']);
  const { sh } = await project.workspace(merged.commit);
  expect(sh('ls; tail -1 b')).toBe('b\ntwo\n');
  expect(await store.merge(two.to, await project.change('echo three >>a', one.from))).toEqual({ conflicts: ['a'] });
});

test('the base is the start of the change, not a common ancestor', async () => {
  const project = new Project('save');
  const first = await project.change('echo 1 >a');
  const second = await project.change('echo 2 >b', first.to);
  const merged = await project.store.merge(first.from, second);
  const to = 'commit' in merged ? merged.commit : '';
  expect(await project.store.changedFiles({ from: first.from, to })).toEqual(['b']);
});

test('a trivial merge needs no git', async () => {
  const { store, home } = new Project();
  vi.stubEnv('PATH', home);
  expect(await store.merge('a', { from: 'a', to: 'b' })).toEqual({ commit: 'b' });
  expect(await store.merge('a', { from: 'b', to: 'b' })).toEqual({ commit: 'a' });
});

test('a kept change outlives an amend and a prune of the checkout', async () => {
  const project = new Project('mkdir d; seq 20 >d/a; seq 50 80 >d/b; echo 1 >c; save; git gc -q');
  const change = await project.change('echo worker >>d/a; echo 1 >new');
  await project.store.keep('run', [change.from, change.to]);
  const old = project.sh('git rev-parse HEAD:d/b').trim();
  project.sh(`{ echo person; seq 20; } >d/a; rm d/b; seq 50 81 >d/moved; echo 2 >c; save --amend
    git reflog expire --expire=now --all; git gc -q --prune=now`);
  expect(() => project.sh(`git cat-file -e ${old}`)).toThrow();
  project.sh(AGE_STORE, project.storeFolder);
  await project.store.forget(['another']);
  await project.store.writePatch(change, project.path('../patch'));
  expect(project.read('../patch')).toContain('+worker');
  expect(await project.store.apply(change)).toEqual({ files: ['d/a', 'new'] });
  expect(project.read('d/a')).toMatch(/^person\n.*worker\n$/s);
});

test('forgetting drops what only those runs held, and spares what a run has yet to keep', async () => {
  const project = new Project('save');
  const { store } = project;
  const has = (id) => project.sh(`git cat-file -e ${id} && echo yes || :`, project.storeFolder) !== '';
  const dropped = await project.change('echo dropped >a; echo shared >b; echo reused >c');
  const kept = await project.change('echo shared >b');
  await store.keep('run', [dropped.from, dropped.to]);
  await store.keep('run-2', [kept.to]);
  const blobs = project.sh(`git rev-parse ${dropped.to}:a ${dropped.to}:b`, project.storeFolder).trim().split('\n');
  project.sh(AGE_STORE, project.storeFolder);
  const going = await project.change('echo reused >c');
  await store.forget(['run']);
  expect([dropped.to, ...blobs, kept.to, kept.from].map(has)).toEqual([false, false, true, true, true]);
  expect(await store.apply(going)).toEqual({ files: ['c'] });
  await expect(store.keep('../x', [kept.to])).rejects.toThrow('not the id of a run');
});

test('runs that start at once share one new store', async () => {
  const project = new Project('echo 1 >a; save; echo 2 >b');
  const runs = ['one', 'two', 'three'].map(async (name) => {
    const store = new SnapshotStore(project.storeFolder, project.project);
    const change = await project.change(`echo 1 >${name}`, await store.snapshot());
    await Promise.all([store.keep(name, [change.from]), store.keep(name, [change.from, change.to])]);
    const applied = await store.apply(change);
    await store.forget([name]);
    return applied;
  });
  expect(await Promise.all(runs)).toEqual([{ files: ['one'] }, { files: ['two'] }, { files: ['three'] }]);
  expect(project.sh('git for-each-ref; ls scratch; ls ..', project.storeFolder)).toBe('store\n');
});
