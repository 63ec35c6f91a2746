// Git answers in a workspace as it does in the checkout, and shares nothing with it.
import { execFileSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { contents } from '../../support/contents';
import { onBothDispatchers } from '../../support/jobs';
import { Project, SUBMODULE } from './project';

const QUESTIONS = `git status --short --branch; git diff; git diff --cached; git diff main; git describe --tags
  git log --all --format='%H %d'; git diff-index --name-status HEAD; git submodule status; git -C lib status --short; cat lib/f`;
const BUSY = `for f in staged edited gone; do echo old >$f; done; save; ${SUBMODULE}; git tag v1
  git remote add origin https://example.invalid/a.git; git update-ref refs/remotes/origin/main HEAD
  git checkout -qb topic origin/main; echo 1 >later; save; echo new >staged; git add staged; rm gone
  echo new | tee edited untracked intended lib/f; git add -N intended; git status`;

onBothDispatchers((start) => {
  test('branches, tags and what is staged, unstaged and untracked are the same', async () => {
    const { person, server } = await start({ git: true });
    person.sh(BUSY);
    const job = await server.runJob([{ run: QUESTIONS }]);
    expect(job.results.tasks[0].output).toBe(person.sh(QUESTIONS).trimEnd());
  });

  test('no object that the worker can reach has an untracked file', async () => {
    const { person, server } = await start({ git: true });
    person.git('commit', '--allow-empty', '-m', 'start');
    person.write('.env', 'the password');
    const job = await server.runJob([{ run: 'git show; git cat-file --batch-all-objects --batch; ls -A' }]);
    expect(job.results.tasks[0].output).toMatch(/start[\s\S]*\.env\n\.git$/);
    expect(job.results.tasks[0].output).not.toContain('password');
  });
});

test.each([2, 3, 4])(
  "an index of version %i needs no refreshing, and still shows the person's edit",
  async (version) => {
    const project =
      new Project(`mkdir -p a/long/path; for f in 1 22 333 edited; do echo old >a/long/path/$f$(printf %0200d 0); done
    echo 1 >z; touch -d 2001-01-01 z a/long/path/*; save; ${version === 3 ? 'git update-index --skip-worktree z' : ''}
    git update-index --index-version ${version}; sed -i s/old/new/ a/long/path/edited*; touch -d 2001-01-01 a/long/path/edited*`);
    expect(await project.output('git diff-files --name-only | cut -c-18; git fsck')).toBe('a/long/path/edited');
  },
);

test('a workspace shares no refs, stash or settings, has nowhere to push, and commits as the person', async () => {
  const project =
    new Project(`echo 1 >a; save; git init -q --bare ../origin; git remote add origin ../origin; git push -q origin main
    echo 2 >a; as_test stash -q; git config user.name person; git config credential.helper store`);
  const before = [contents(project.path('.git')), contents(project.path('../origin'))];
  const script = `git stash list; git config credential.helper || :; git commit -q --allow-empty -m work; git tag t
    git config user.name other; git push origin main 2>/dev/null || echo refused; git log -1 --format=%an`;
  expect(await project.output(script)).toBe('refused\nperson');
  expect([contents(project.path('.git')), contents(project.path('../origin'))]).toEqual(before);
});

test('a filter finds the state that it keeps in .git', async () => {
  const project = new Project(`mkdir .git/keys; echo 'y/abc/cab/' >.git/keys/to; echo 'y/cab/abc/' >.git/keys/from
    git config filter.crypt.clean 'sed -f "$(git rev-parse --git-dir)/keys/to"'; git config filter.crypt.required true
    git config filter.crypt.smudge 'sed -f .git/keys/from'; echo 'a filter=crypt' >.gitattributes; echo abc >a; save`);
  expect(await project.output('rm a; git checkout -q a; cat a; git show HEAD:a; git status --short')).toBe('abc\ncab');
});

test.each([
  ['commits on a branch', 'git checkout -qb other; echo 2 >a; as_test commit -qam work', ['a']],
  ['stashes', 'echo 2 >b; as_test stash -q; echo 2 >a', ['a']],
  ['deletes .git', 'rm -rf .git; echo 2 >a', ['a']],
  [
    'hides files from git',
    'git update-index --assume-unchanged a; echo c >.git/info/exclude; echo 2 | tee a c',
    ['a', 'c'],
  ],
  ['commits in a nested repository', 'git init -q n; cd n; touch f; save', ['n/f']],
])('the files come back when the worker %s', async (_what, work, files) => {
  expect(await new Project('echo 1 >a; echo 1 >b; save').roundTrip(work)).toEqual(files);
});

test("the worker's hooks and settings are never run", async () => {
  const project = new Project('echo 1 >a; save');
  await project.output([
    `printf '#!/bin/sh\\ntouch ~/ran' >~/mark; chmod +x ~/mark; echo '* filter=own' >.gitattributes; mkdir -p .git/hooks
     cp ~/mark .git/hooks/post-index-change; git config core.fsmonitor ~/mark; git config filter.own.clean ~/mark`,
    'git add -A',
  ]);
  expect(project.exists('../home/ran')).toBe(false);
});

const TWO_FOLDERS = 'mkdir in out; echo a >in/a; echo b >out/b; save';

test.each([
  ['no commit', 'echo 1 >a', ''],
  ['nothing at all', '', ''],
  ['SHA-256', 'echo 1 >a; save', '--object-format=sha256'],
  ['a split index', 'git config core.splitIndex true; echo 1 >a; save; echo 2 >b', ''],
  ['a detached HEAD', 'echo 1 >a; save; git checkout -q --detach', ''],
  ['a shallow clone', 'save; save; mv .git ../origin; git clone -q --depth 1 "file://$PWD/../origin" .', ''],
  ['a sparse index', `${TWO_FOLDERS}; git sparse-checkout set --sparse-index in`, ''],
  [
    'a partial clone',
    `${TWO_FOLDERS}; git config uploadpack.allowFilter true; mv .git ../origin; rm -r in out
     git clone -q --filter=blob:none --sparse "file://$PWD/../origin" .; git sparse-checkout set in`,
    '',
  ],
  ['a submodule that is not checked out', `${SUBMODULE}; git submodule -q deinit lib`, ''],
])('a repository with %s', async (_name, setup, init) => {
  const project = new Project(setup, init);
  const look = 'git status --short --branch; ls';
  expect(await project.output(look)).toBe(project.sh(look).trimEnd());
  expect(await project.roundTrip('echo 2 >a; git add a; as_test commit -qm work')).toEqual(['a']);
});

test("a worker can commit despite the person's hooks, signing and lock, and without a name", async () => {
  const project = new Project(`save; mkdir ../hooks; git config --global core.hooksPath "$PWD/../hooks"
    printf '#!/bin/sh\\nexit 1' >../hooks/pre-commit; chmod +x ../hooks/pre-commit; touch .git/index.lock
    git config --global commit.gpgsign true; git config --global gpg.program false; git config --global user.useConfigOnly true`);
  expect(await project.output('git commit -q --allow-empty -m work; git log -1 --format=%s')).toBe('work');
});

test.each(['linked', 'odd: "name\nż'])('a linked worktree of a repository at %j', async (name) => {
  const project = new Project(`echo 1 >a; save; echo junk >>.git/info/exclude; mv "$PWD" '../${name}'
    cd '../${name}'; git worktree add -q --detach '../my project'`);
  const before = contents(project.path(`../${name}/.git`));
  expect((await project.job('echo 2 >a; git stash -q; echo 3 >a; touch junk', '--apply')).changes.files).toEqual(['a']);
  expect([project.read('a'), contents(project.path(`../${name}/.git`))]).toEqual(['3\n', before]);
});

test('a submodule has its own ignore rules, and edits go back into it', async () => {
  const project = new Project(`echo '*.log' >.gitignore; ${SUBMODULE}; cd lib; echo 1 >kept.log; save
    echo secret >>"$(git rev-parse --git-path info/exclude)"; echo 1 >secret`);
  const job = await project.job('ls lib; echo 2 >>lib/f; echo 2 >lib/new.log', '--apply');
  expect([job.output, project.sh('git -C lib status --short')]).toEqual(['f\nkept.log', ' M f\n?? new.log\n']);
});

test("the caller's GIT_CONFIG_GLOBAL decides what is ignored, not the coordinator's", async () => {
  const project = new Project(
    `save; echo private >../ignore; git config -f ../config core.excludesFile "$PWD/../ignore"`,
  );
  await project.output('true');
  project.write('private', 'the password');
  project.env.GIT_CONFIG_GLOBAL = project.path('../config');
  expect(await project.output('ls')).toBe('');
  expect(project.stateHolding('the password')).toEqual([]);
});

test("git's variables that name another repository are not followed", async () => {
  const project = new Project('echo 1 >a; save; git init -q ../other');
  const other = contents(project.path('../other/.git'));
  for (const name of ['DIR', 'COMMON_DIR', 'WORK_TREE', 'OBJECT_DIRECTORY'])
    project.env[`GIT_${name}`] = project.path('../other/.git');
  project.env.GIT_INDEX_FILE = project.path('../other/.git/index');
  await project.job('echo 2 >a; git add a', '--apply');
  expect([project.read('a'), contents(project.path('../other/.git'))]).toEqual(['2\n', other]);
});

describe('a repository that git refuses is an error', () => {
  test.each([
    ['echo "[" >.git/config', /bad config/],
    ['rm -rf .git; echo "gitdir: ../gone" >.git', /git rev-parse failed/],
  ])('%s', async (script, reason) => {
    await expect(new Project(script).job('true')).rejects.toThrow(reason);
  });

  const knowsOwners = execFileSync('git', ['help', '--config']).includes('safe.directory');
  test.runIf(process.getuid?.() === 0 && knowsOwners)("someone else's", async () => {
    await expect(new Project('chown -R 12345 .').job('true')).rejects.toThrow(/safe\.directory/);
  });
});
