// Applying is whole or nothing, never overwrites the person's work, and can be undone.
import { expect, test } from 'vitest';
import { contents } from '../../support/contents';
import { delegateTasks, served } from '../../support/jobs';
import { Project } from './project';

const SETUP = "seq 20 >a; printf '\\0' >binary; mkdir d; echo 1 >d/f; save";

test('a change is merged with what the person did meanwhile, a rename and a mode included', async () => {
  const project = new Project(SETUP);
  const id = await project.change('echo worker >>a; chmod u+x d/f');
  project.sh('rm a; { echo person; seq 20; } >moved; chmod 600 d/f');
  expect((await project.json('jobs', 'apply', id)).files).toEqual(['d/f', 'moved']);
  expect(contents(project.project)).toMatchObject({
    moved: expect.stringMatching(/person\n.*worker\n$/s),
    'd/f': '700 1\n',
  });
});

test.each([
  ['the same lines', 'echo worker >>a', 'echo person >>a', 'a'],
  ['a binary file', "printf '\\0a' >binary", "printf '\\0b' >binary", 'binary'],
  ['an edit of what is deleted', 'rm a', 'echo person >>a', 'a'],
  ['a deletion of what is edited', 'echo worker >>a', 'rm a', 'a'],
  ['another rename', 'mv a b', 'mv a c', 'a'],
  ['an untracked file', 'echo worker >n', 'echo person >n', 'n'],
  ['an ignored file', 'echo worker >n', 'echo n >.gitignore; echo person >n', 'n'],
  ['a file where a folder goes', 'mkdir n; touch n/f', 'echo person >n', 'n'],
  ['an ignored file in a folder that goes', 'rm -r d; touch d', 'echo n >.gitignore; echo person >d/n', 'd'],
  ['a symlink', 'mkdir n; touch n/f', 'ln -s ../outside n', 'n'],
])('nothing is written when the change meets %s', async (_what, work, meanwhile, name) => {
  const project = new Project(`${SETUP}; mkdir ../outside`);
  const id = await project.change(`${work}; mkdir A; echo harmless >A/new`);
  project.sh(meanwhile);
  const before = contents(project.project);
  expect((await project.cli(['jobs', 'apply', id])).stderr).toContain(
    `nothing was applied: your tree has other changes in ${name}.`,
  );
  expect([contents(project.project), contents(project.path('../outside'))]).toEqual([before, {}]);
});

test("parallel tasks' changes are merged across a rename", async () => {
  const project = new Project(SETUP);
  await delegateTasks(project, [{ run: 'mv a b' }, { run: 'echo two >>a' }], '--apply');
  expect(project.sh('ls; tail -1 b')).toBe('b\nbinary\nd\ntwo\n');
});

test.each(['merge', 'rebase'])('it refuses during a %s', async (operation) => {
  const project = new Project(
    `${SETUP}; git checkout -qb other; echo 2 >a; save; git checkout -q main; echo 3 >a; save`,
  );
  const id = await project.change('touch new');
  project.sh(`as_test ${operation} other || :`);
  expect(await project.output('grep -c "<<<<" a; git status --short')).toBe('1\nUU a');
  expect((await project.cli(['jobs', 'apply', id])).stderr).toContain(`a ${operation} is under way`);
  project.sh(`git ${operation} --abort`);
  expect(await project.run('jobs', 'apply', id)).toBe('Applied 1 file: new');
});

test('undo takes an apply back, keeps later edits, and refuses where they clash', async () => {
  const project = new Project(`${SETUP}; echo only >untracked; chmod 600 untracked`);
  const id = await project.change('echo worker >>a; rm -r d untracked; mkdir new; touch new/f');
  const undo = () => project.cli(['jobs', 'undo', id]);
  expect((await undo()).stderr).toContain('has no apply to undo');
  project.sh('sed -i 1s/1/before/ a');
  const before = contents(project.project);
  await project.run('jobs', 'apply', id);
  project.sh('sed -i s/^10/after/ a; echo mine >new/f');
  expect((await undo()).stderr).toContain('nothing was undone: your tree has later changes in new/f');
  project.sh(': >new/f');
  expect((await undo()).stdout).toBe('Took back the changes to 4 files: a, d/f, new/f, untracked');
  expect(contents(project.project)).toEqual({ ...before, a: before.a.replace('10', 'after') });
  expect((await project.json('jobs', 'show', id)).changes.applied).toBe(false);
  expect((await project.json('jobs', 'apply', id)).files).toHaveLength(4);
});

test('undo takes back the earlier jobs that came along', async () => {
  const project = new Project(SETUP);
  const before = contents(project.project);
  const first = await project.job('touch one', '--session', 's');
  const second = await project.job('mv one two; touch one', '--session', 's', '--apply');
  expect((await project.cli(['jobs', 'undo', first.job_id])).stderr).toContain(
    `applied along with job ${second.job_id}`,
  );
  await project.run('jobs', 'undo', second.job_id);
  expect(contents(project.project)).toEqual(before);
  expect((await project.json('jobs', 'show', first.job_id)).changes.applied).toBe(false);
});

test('it says where it wrote, and writes to another checkout if asked or if its own has gone', async () => {
  const project = new Project(`${SETUP}; git worktree add -q --detach ../second; git init -q ../unrelated`);
  const id = await project.change('touch new');
  const from = (folder: string, ...args: string[]) => project.cli(['jobs', ...args], { cwd: project.path(folder) });
  expect((await from('../second', 'apply', id)).stdout).toBe(`Applied 1 file in ${project.project}: new`);
  expect((await from('../unrelated', 'apply', id, '--here')).stderr).toContain('no checkout with the commit');
  expect((await from('../second', 'apply', id, '--here')).stdout).toBe('Applied 1 file: new');
  await from('.', 'undo', id);
  expect([project.exists('new'), project.exists('../second/new')]).toEqual([true, false]);

  const moved = await project.change('echo worker >>a');
  project.sh('mv "$PWD" ../moved');
  expect((await from('../unrelated', 'apply', moved)).stderr).toContain('has moved or gone');
  expect((await from('../moved', 'apply', moved)).stdout).toBe('Applied 1 file: a');
});

test('after a kill in the middle of an apply the tree is wholly old or wholly new, and the job still applies', async () => {
  const project = new Project('for n in $(seq 3000); do echo old >$n; done; save');
  const server = await served(project);
  const id = await project.change('for n in $(seq 3000); do echo new >$n; done');
  const applying = project.cli(['jobs', 'apply', id]);
  project.sh(`until read -r text <1 && [ "$text" = new ]; do :; done 2>/dev/null; kill -KILL ${server.pid}`);
  await applying;
  const { changes } = await project.json('jobs', 'show', id);
  expect(project.sh('cat [0-9]* | uniq -c').trim()).toBe(changes.applied ? '3000 new' : '3000 old');
  await project.run('jobs', 'apply', id);
  expect(project.sh('cat [0-9]* | uniq -c; ls -A .git | grep orchestrator || :').trim()).toBe('3000 new');
});

test.skipIf(process.getuid?.() === 0)('a folder that cannot be written undoes the rest', async () => {
  const project = new Project(SETUP);
  const id = await project.change('echo 2 >a; echo 2 >d/f');
  const before = contents(project.project);
  project.sh('chmod 555 d');
  expect((await project.cli(['jobs', 'apply', id])).stderr).toContain('Nothing was applied: EACCES');
  project.sh('chmod 755 d');
  expect(contents(project.project)).toEqual(before);
});
