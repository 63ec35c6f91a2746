import { join } from 'node:path';
import { expect, test } from 'vitest';
import { delegateTasks, servedPerson, untilSleeping, workspacesOf } from '../../support/jobs';

test('a workspace that cannot be saved after a crash stays with its run, and other jobs go on', async () => {
  const { person, executor } = await servedPerson({ git: true });
  const { job } = await delegateTasks(person, [{ run: 'echo work > a; sleep 600' }], '--detach');
  await untilSleeping(person, 1);
  executor.kill();
  person.sh('rm -r snapshots/*/objects/??', person.state);
  const { message } = await person.json('jobs', 'show', job.job_id);
  expect(person.read(join(/left in (.*?): /.exec(message)[1], 'a'))).toBe('work\n');
  expect((await delegateTasks(person, [{ run: 'touch b' }], '--apply')).exitCode).toBe(0);
  expect((await person.json('jobs', 'prune')).kept_unapplied).toEqual([job.job_id]);
  await person.run('jobs', 'prune', '--unapplied');
  expect(workspacesOf(person)).toEqual([]);
});
