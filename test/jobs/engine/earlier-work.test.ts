import { expect, test } from 'vitest';
import { delegateTasks } from '../../support/jobs';
import { newPerson } from '../../support/person';

const inSession = async (person, run: string) => (await delegateTasks(person, [{ run }], '--session', 'one')).job;

test('a discarded job is left out of later jobs and their apply, and can be pruned', async () => {
  const person = newPerson();
  const unwanted = await inSession(person, 'touch unwanted');
  const second = await inSession(person, 'touch second');
  expect(second.changes.builds_on).toEqual([unwanted.job_id]);
  await person.run('jobs', 'discard', unwanted.job_id);
  expect(await person.run('jobs', 'show', unwanted.job_id)).toContain('discarded');
  const third = await inSession(person, 'ls; touch third');
  expect([third.results.tasks[0].output, third.changes.builds_on]).toEqual(['second', [second.job_id]]);
  expect((await person.json('jobs', 'prune')).removed).toEqual([unwanted.job_id]);
  expect((await person.json('jobs', 'apply', third.job_id)).files).toEqual(['second', 'third']);
});

test('a result names the earlier job that it could not start from', async () => {
  const person = newPerson();
  const first = await inSession(person, 'echo theirs > file');
  person.write('file', 'mine');
  const second = await inSession(person, 'true');
  expect(await person.run('jobs', 'wait', second.job_id)).toContain(`without the changes of ${first.job_id}`);
});

test("a retry sees today's files at every level, and keeps the finished work", async () => {
  const person = newPerson();
  const level = (name: string) => [{ run: `echo once >> ${name}-done` }, { run: `cp fix ${name}-copy` }];
  const { job } = await delegateTasks(person, [
    ...level('root'),
    { prompt: 'the child job', delegate: true, tasks: level('child') },
  ]);
  expect(job.code).toBe('task_failed');
  person.write('fix', 'fixed');
  await person.run('jobs', 'retry', job.job_id);
  const { files } = await person.json('jobs', 'apply', job.job_id);
  expect(files).toEqual(['child-copy', 'child-done', 'root-copy', 'root-done']);
  expect(files.map((file) => person.read(file))).toEqual(['fixed', 'once\n', 'fixed', 'once\n']);
});

test('apply with only unfinished work names the way to take it', async () => {
  const person = newPerson();
  const { job } = await delegateTasks(person, [{ id: 'half', run: 'touch a; false' }]);
  expect(await person.run('jobs', 'apply', job.job_id)).toContain(`jobs apply ${job.job_id} --task 'half'`);
});

test('a request on standard input is refused once it is past the limit', async () => {
  const refused = await newPerson().cli(['delegate', '-'], { input: 'word '.repeat(1e6) });
  expect(refused).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('1 MiB') });
});

test('a run whose finished and unfinished work are both applied is pruned', async () => {
  const person = newPerson();
  const { job } = await delegateTasks(person, [{ run: 'touch good' }, { id: 'bad', run: 'touch half; false' }]);
  await person.run('jobs', 'apply', job.job_id);
  expect((await person.json('jobs', 'prune')).removed).toEqual([]);
  await person.run('jobs', 'apply', job.job_id, '--task', 'bad');
  expect((await person.json('jobs', 'prune')).removed).toEqual([job.job_id]);
});

test("a retry that cannot start from today's files says so", async () => {
  const person = newPerson();
  const { job } = await delegateTasks(person, [{ run: 'echo theirs > good' }, { run: 'test -f fix' }]);
  for (const name of ['good', 'fix']) person.write(name, 'mine');
  expect((await person.cli(['jobs', 'retry', job.job_id])).stderr).toMatch(/old files.*good/);
});

test('a clash that comes of a discarded job names it', async () => {
  const person = newPerson();
  const first = await inSession(person, 'echo one > file');
  const second = await inSession(person, 'echo two >> file');
  await person.run('jobs', 'discard', first.job_id);
  expect((await person.cli(['jobs', 'apply', second.job_id])).stderr).toContain(`the discarded ${first.job_id}`);
});
