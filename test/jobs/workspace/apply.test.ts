import { statSync } from 'node:fs';
import { expect, test } from 'vitest';
import { contents, Project } from './project';

const SETUP = "seq 20 >a; printf '\\0' >binary; mkdir d; echo 1 >d/f; save";

test('a change is merged with what the person did meanwhile, a rename included', async () => {
  const project = new Project(SETUP);
  const change = await project.change('echo worker >>a');
  project.sh('rm a; { echo person; seq 20; } >moved');
  expect(await project.store.apply(change)).toEqual({ files: ['moved'] });
  expect(project.read('moved')).toMatch(/^person\n.*worker\n$/s);
});

test.each([
  ['the same lines', 'echo worker >>a', 'echo person >>a', 'a'],
  ['a binary file', "printf '\\0a' >binary", "printf '\\0b' >binary", 'binary'],
  ['an edit of what is deleted', 'rm a', 'echo person >>a', 'a'],
  ['a deletion of what is edited', 'echo worker >>a', 'rm a', 'a'],
  ['an untracked file', 'echo worker >n', 'echo person >n', 'n'],
  ['an ignored file', 'echo worker >n', 'echo n >.gitignore; echo person >n', 'n'],
  ['an ignored file where a folder goes', 'mkdir n; touch n/f', 'echo n >.gitignore; echo person >n', 'n/f'],
  ['an ignored file in a folder that goes', 'rm -r d; touch d', 'echo n >.gitignore; echo person >d/n', 'd'],
  ['a symlink', 'mkdir n; touch n/f', 'ln -s ../outside n', 'n'],
  ['an ignored symlink', 'mkdir n; touch n/f', 'echo n >.gitignore; ln -s ../outside n', 'n/f'],
])('nothing is written when the change meets %s', async (_what, work, meanwhile, name) => {
  const project = new Project(`${SETUP}; mkdir ../outside`);
  const change = await project.change(`${work}; mkdir A; echo harmless >A/new`);
  project.sh(meanwhile);
  const before = contents(project.project);
  expect(await project.store.apply(change)).toEqual({ conflicts: [name] });
  expect(contents(project.project)).toEqual(before);
  expect(contents(project.path('../outside'))).toEqual({});
});

test('a file that the person has since ignored counts as applied', async () => {
  const project = new Project(SETUP);
  const change = await project.change('echo 1 >n');
  await project.store.apply(change);
  project.sh('echo n >.gitignore');
  expect(await project.store.apply(change)).toEqual({ files: [] });
});

test('a private file stays private', async () => {
  const project = new Project(`${SETUP}; chmod 600 a d/f`);
  await project.store.apply(await project.change('echo 2 >a; chmod +x d/f'));
  expect(['a', 'd/f'].map((name) => statSync(project.path(name)).mode & 0o777)).toEqual([0o600, 0o700]);
});

const withSmudge = (command) => `git config filter.f.clean cat; git config filter.f.smudge '${command}'
  git config filter.f.required true; echo 'z filter=f' >.git/info/attributes`;

test('a filter that fails leaves nothing half done', async () => {
  const project = new Project(SETUP);
  const change = await project.change('echo 2 >a; echo 2 >z');
  project.sh(withSmudge('false'));
  const before = contents(project.project);
  await expect(project.store.apply(change)).rejects.toThrow('filter f failed');
  expect(contents(project.project)).toEqual(before);
});

test('a file saved in the middle of applying is not overwritten', async () => {
  const project = new Project(SETUP);
  const change = await project.change('echo 2 >a; echo 2 >z');
  project.sh(withSmudge('echo saved >a; cat'));
  expect(await project.store.apply(change)).toEqual({ conflicts: ['a'] });
  expect([project.read('a'), project.exists('z')]).toEqual(['saved\n', false]);
});

test.skipIf(process.getuid?.() === 0)('a folder that cannot be written undoes the rest', async () => {
  const project = new Project(SETUP);
  const change = await project.change('echo 2 >a; echo 2 >d/f');
  const before = contents(project.project);
  project.sh('chmod 555 d');
  await expect(project.store.apply(change)).rejects.toThrow('Nothing was applied: EACCES');
  project.sh('chmod 755 d');
  expect(contents(project.project)).toEqual(before);
});
