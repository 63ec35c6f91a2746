// The fixture holds a checkout and a state folder in which version 0.1.0 left two runs unapplied.
import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { contents } from '../../support/contents';
import { PACKAGE } from '../../support/scratch';
import { Database } from '../../support/sqlite';
import { Project } from './project';

const FIXTURE = join(PACKAGE, 'test/fixtures/formats/unapplied-1.tar.gz');
const MADE_IN = '/tmp/orch-released/project';
const [COMPLETED, FAILED] = ['716662470f0d', '67c6900ada5c'];
/** What the completed job ran. */
const WORK = `echo worker >>src/a; mv src/old src/new; printf '2\\r\\n' >>run.bat; echo TWO >>a.up; echo more >>key
  chmod +x tool; ln -s src/a link; rm note; mkdir new; printf '\\0' >new/binary`;

/** Unpacks the fixture, as if its runs had been made in `top`. */
function released(top?: string) {
  const project = new Project();
  const madeIn = top ?? project.project;
  const store = createHash('sha256').update(madeIn).digest('hex').slice(0, 16);
  project.sh(`rm -r .git; tar xzpf ${FIXTURE} -C ..; cp -a ../project/. .; mv ../state/snapshots/* ../state/snapshots/${store}
    mkdir -p ~/.local/state; mv ../state '${project.state}'`);
  const ledger = new Database(join(project.state, 'jobs.db'));
  ledger.prepare('UPDATE jobs SET terms = replace(terms, ?, ?), cwd = ?').run(MADE_IN, madeIn, madeIn);
  // So that they aren't old enough to be pruned once they are applied.
  ledger.prepare('UPDATE job_states SET ended_at = ?').run(Date.now());
  ledger.close();
  return project;
}

test('a run that it left unapplied is shown, applied beside later edits, and undone', async () => {
  const project = released();
  for (const top of ['.', '../project']) project.sh(`cd ${top}; sed -i 1s/1/person/ src/a`);
  const before = contents(project.project);
  await project.job('touch later');
  await project.run('jobs', 'discard', FAILED);
  expect((await project.json('jobs', 'prune')).removed).toEqual([FAILED]);
  expect(await project.run('jobs', 'diff', COMPLETED)).toMatch(/\+worker[\s\S]*rename to src\/new/);
  await project.run('jobs', 'apply', COMPLETED);
  project.sh(WORK, project.path('../project'));
  expect(contents(project.project)).toEqual(contents(project.path('../project')));
  await project.run('jobs', 'undo', COMPLETED);
  expect(contents(project.project)).toEqual(before);
});

test('its failed run can be retried, and its unfinished work taken', async () => {
  const project = released();
  expect((await project.json('jobs', 'apply', FAILED, '--task', 'bad')).files).toEqual(['half']);
  await project.run('jobs', 'retry', FAILED);
  expect((await project.json('jobs', 'apply', FAILED)).files).toEqual(['good']);
});

test('its run applies in a checkout that has moved since', async () => {
  const project = released('/a/folder/that/has/gone');
  expect((await project.cli(['jobs', 'apply', COMPLETED])).stderr).toContain('with --here');
  await project.run('jobs', 'apply', COMPLETED, '--here');
  project.sh(WORK, project.path('../project'));
  expect(contents(project.project)).toEqual(contents(project.path('../project')));
});
