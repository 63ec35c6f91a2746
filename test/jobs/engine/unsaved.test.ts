import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { saveChanges } from '../../../src/jobs/executor/save-changes';
import { delegateTasks, servedPerson, untilSleeping, workspacesOf } from '../../support/jobs';
import { Project } from '../workspace/project';

test('a workspace that cannot be saved after a crash stays, and its run with it, until the person lets go', async () => {
  const { person, executor } = await servedPerson({ git: true });
  person.write('.gitattributes', '*.bad filter=broken\n');
  person.git('config', 'filter.broken.clean', 'false');
  person.git('config', 'filter.broken.required', 'true');
  const { job } = await delegateTasks(person, [{ run: 'echo work > a.bad; sleep 600' }], '--detach');
  await untilSleeping(person, 1);
  executor.kill();
  const { message } = await person.json('jobs', 'show', job.job_id);
  expect(person.read(join(/left in (.*?): /.exec(message)[1], 'a.bad'))).toBe('work\n');
  expect((await person.json('jobs', 'prune')).kept_unapplied).toEqual([job.job_id]);
  await person.run('jobs', 'prune', '--unapplied');
  expect(workspacesOf(person)).toEqual([]);
});

test('saving gives up on a filter that hangs, and ends it', async () => {
  const project = new Project(`echo '*.slow filter=slow' > .gitattributes`);
  const pidFile = join(project.home, 'pid');
  project.git(
    'config',
    'filter.slow.clean',
    `echo $$ > '${pidFile}.new'; mv '${pidFile}.new' '${pidFile}'; exec sleep 600`,
  );
  const { workspace, sh } = await project.workspace();
  sh('echo work > a.slow');
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => void vi.useRealTimers());
  const saving = saveChanges(workspace, () => workspace.capture());
  while (!project.exists(pidFile)) await new Promise(setImmediate);
  vi.advanceTimersByTime(60_000);
  vi.useRealTimers();
  expect((await saving).fault).toContain('more than 60 s');
  expect(project.sh(`ps -o args= -p ${project.read(pidFile).trim()} || true`)).not.toContain('sleep 600');
});
