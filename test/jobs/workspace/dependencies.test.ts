// A workspace can run the project, and nothing in it leads back to the checkout.
import { spawnSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { contents } from '../../support/contents';
import { delegateTasks } from '../../support/jobs';
import { PACKAGE } from '../../support/scratch';
import { Project } from './project';

async function expectTestsToFollowTheCode(project: Project, runTests: string, breakCode: string) {
  const before = contents(project.project);
  await project.output(runTests);
  const broken = await project.job([breakCode, runTests]);
  expect(broken.results.tasks.map(({ code }) => code)).toEqual(['ok', 'task_failed']);
  expect(broken.output).toContain('AssertionError');
  await project.output(runTests);
  expect(contents(project.project)).toEqual(before);
}

test.each([
  ['npm', '*'],
  ['pnpm', 'workspace:*'],
])(
  'a project of %s workspaces passes its tests, and fails them once a task breaks the code',
  async (manager, range) => {
    const project = new Project('echo node_modules/ >.gitignore');
    project.env.PATH += `:${PACKAGE}/node_modules/.bin`;
    project.write('../runner/package.json', { name: 'runner', version: '1.0.0', bin: 'run.js' });
    project.write('../runner/run.js', "#!/usr/bin/env node\nrequire(require('path').resolve(process.argv[2]));");
    project.write('package.json', { private: true, workspaces: ['packages/*'] });
    project.write('pnpm-workspace.yaml', 'packages: [packages/*]');
    project.write('packages/sum/package.json', { name: 'sum', version: '1.0.0' });
    project.write('packages/sum/index.js', 'module.exports = (a, b) => a + b;');
    project.write('packages/app/test.js', "require('assert').equal(require('sum')(1, 2), 3);");
    project.write('packages/app/package.json', {
      name: 'app',
      scripts: { test: 'runner test.js' },
      dependencies: { sum: range, runner: 'file:../../runner-1.0.0.tgz' },
    });
    project.sh(`npm pack --silent ../runner; ${manager} install --offline; save`);
    await expectTestsToFollowTheCode(
      project,
      `cd packages/app; ${manager} test`,
      'sed -i s/+/-/ packages/sum/index.js',
    );
  },
);

const hasPip = spawnSync('/usr/bin/python3', ['-c', 'import pip, setuptools, wheel']).status === 0;

describe.runIf(hasPip)('an editable Python install leads to the workspace', () => {
  // Setuptools installs a `src` layout as a path, and a flat one as an import hook.
  test.each([
    ['in the checkout', 'any name', 'src/calc'],
    ['in the checkout, not ignored', 'venv', 'calc'],
    ['outside it', '../env', 'src/calc'],
    ['outside it, with an import hook', '../env', 'calc'],
  ])('from an environment %s', async (_where, environment, folder) => {
    const project = new Project("printf '__pycache__\\n*.egg-info\\nany name\\n' >.gitignore");
    project.write('pyproject.toml', '[project]\nname = "calc"\nversion = "1"\nscripts = { check = "calc:check" }');
    project.write(`${folder}/__init__.py`, 'def check():\n    from .sum import add\n    assert add(1, 2) == 3');
    project.write(`${folder}/sum.py`, 'def add(a, b): return a + b');
    project.write(
      'tests/test_calc.py',
      'import calc, unittest\nclass T(unittest.TestCase):\n    def test(self): calc.check()',
    );
    project.sh(`save; /usr/bin/python3 -m venv --without-pip --system-site-packages '${environment}'
      '${environment}/bin/python' -m pip install --quiet --no-index --no-build-isolation --editable .`);
    Object.assign(project.env, {
      VIRTUAL_ENV: project.path(environment),
      PATH: `${project.path(environment)}/bin:${project.env.PATH}`,
    });
    const runTests =
      'cd tests; python -m unittest || unit=$?; check || script=$?; test "${unit:-0}" = "${script:-0}" || exit 0; exit ${unit:-0}';
    await expectTestsToFollowTheCode(project, runTests, `sed -i s/+/-/ ${folder}/sum.py`);
  });
});

const FILES = 'find . -name .git -prune -o -type f -print | sort';

test("of ignored files it has dependencies, assistants' notes and what .worktreeinclude lists", async () => {
  const wanted = [
    '.claude/rules/a.md',
    '.claude/skills/s/SKILL.md',
    '.env.test',
    'CLAUDE.md',
    'api/vendor/lib.php',
    'config/app.json',
    'py/env/pyvenv.cfg',
    'web/node_modules/x/i.js',
  ];
  const others = ['.env', '.claude/settings.local.json', 'config/prod.json', 'dist/a.js', 'web/.env.local'];
  const project =
    new Project(`printf '.claude\\n.env*\\nCLAUDE.md\\nvendor\\nconfig\\nenv\\nnode_modules\\ndist\\n' >.git/info/exclude; save
    printf '\\357\\273\\277.env.test\\r\\n# a comment\\r\\nconfig/*\\r\\n!config/prod.json\\r\\n' >.worktreeinclude
    git worktree add -q --detach .claude/worktrees/one; git worktree add -q --detach other; touch other/file`);
  for (const name of [...wanted, ...others]) project.write(name, `the secret in ${name}`);
  expect((await project.output(`export LC_ALL=C; ${FILES}`)).split('\n')).toEqual(
    [...wanted, '.worktreeinclude'].sort().map((name) => `./${name}`),
  );
  expect(project.stateHolding('the secret').filter((name) => !name.startsWith('./spare/'))).toEqual([]);
  expect((await project.job('cat dist/a.js')).note).toBe(
    'it exited with 1; ignored files stay out unless .worktreeinclude lists them: dist, .env, web/.env.local',
  );
});

test('dependencies are copies, even where the checkout has links to them', async () => {
  const project = new Project(
    'echo node_modules >.gitignore; save; mkdir ../shared; echo 1 >../shared/a; ln -s ../shared node_modules',
  );
  await project.output(['echo 2 >node_modules/a', ': >.gitignore']);
  expect(project.read('node_modules/a')).toBe('1\n');
});

test('links and variables lead to the workspace, and come back as they were', async () => {
  const project =
    new Project(`mkdir bin ../beside; echo 1 >a; echo outside >../beside/f; printf '#!/bin/sh\\necho old' >bin/tool
    chmod +x bin/tool; ln -s "$PWD/a" absolute; ln -s '../my project/a' around; ln -s ../beside out; save; ln -s "$PWD" ../alias`);
  Object.assign(project.env, {
    PWD: project.path('../alias'),
    PATH: `${project.path('../alias')}/bin:${project.env.PATH}`,
    DATA: project.path('a'),
  });
  const job = await project.job(`git status --short; echo 2 >>absolute; echo 3 >>around; echo 4 >>"$DATA"; cat a out/f
    sed -i s/old/new/ bin/tool; tool; mv absolute moved; ln -s "$PWD/bin" made; echo "$ORCHESTRATOR_CHECKOUT"`);
  expect([job.output, project.read('a')]).toEqual([`1\n2\n3\n4\noutside\nnew\n${project.project}`, '1\n']);
  await project.run('jobs', 'apply', job.job_id);
  expect(project.sh('readlink moved made around')).toBe(
    `${project.path('a')}\n${project.path('bin')}\n../my project/a\n`,
  );
});

test('what worker.setup made is named, and is no part of the result', async () => {
  const project = new Project('echo node_modules/ >.gitignore; echo 1 | tee a lock; save');
  await project.run('config', 'set', 'worker.setup', 'ln -s ../shared node_modules; echo 2 >lock; mkdir -p made');
  for (const note of [/worker.setup made it: lock, made\/, node_modules$/, /lock, node_modules$/]) {
    project.sh('rm -rf made/*; echo 1 >a');
    const job = await project.job('test -L node_modules; echo 2 >a; echo 1 >made/by-task', '--apply');
    expect([job.changes.files, job.note]).toEqual([['a', 'made/by-task'], expect.stringMatching(note)]);
  }
  expect(project.sh('ls; cat lock')).toBe('a\nlock\nmade\n1\n');
});

test('a task has the ignored files that those before it built, and no others', async () => {
  const project = new Project(
    "printf 'dist\\nnode_modules\\n' >.gitignore; save; mkdir node_modules; touch node_modules/old node_modules/kept",
  );
  const look = 'echo dist/* node_modules/*; test ! -e dist/where || test "$(cat dist/where)" = "$PWD"';
  const { job } = await delegateTasks(project, [
    { id: 'build', run: 'mkdir dist; pwd >dist/where; rm node_modules/old; touch node_modules/new' },
    { id: 'between', after: ['build'], prompt: 'a part', delegate: true, tasks: [{ run: 'touch dist/more' }] },
    { id: 'last', after: ['between'], run: look },
    { id: 'apart', run: look },
  ]);
  expect(job.results.tasks.slice(2)).toMatchObject([
    { code: 'ok', output: 'dist/more dist/where node_modules/kept node_modules/new' },
    { code: 'ok', output: 'dist/* node_modules/kept node_modules/old' },
  ]);
  await expect.poll(() => project.sh('ls built', project.state)).toBe('');
});
