import { expect, test } from 'vitest';
import { bash, prompts, withClaude, write } from '../support/agents';
import { delegateTasks } from '../support/jobs';
import { newPerson } from '../support/person';

test('a file that an agent writes is a change even if git ignores it, and flows up from a child', async () => {
  const person = newPerson();
  person.write('.gitignore', 'notes/\n*.local\n');
  await withClaude(person, {
    '@@lead': [write('é.local'), bash('orchestrator delegate "the part of @@coder"')],
    '@@coder': [write('notes/plan.md'), write('notes/gone.md'), bash('rm notes/gone.md; touch notes/by-product')],
  });
  const { job } = await delegateTasks(person, prompts('@@lead'), '--apply');
  expect(job.changes.files).toEqual(['notes/plan.md', 'é.local']);
  expect(person.read('notes/plan.md')).toBe('written\n');
});

test('a task that wrote only what git ignores says so, but not of what the setup made', async () => {
  const person = newPerson();
  person.write('.gitignore', 'deps\nout/\n');
  await person.run('config', 'set', 'worker.setup', 'touch deps');
  const { job } = await delegateTasks(person, [{ run: 'mkdir out; touch out/a' }, { run: 'true' }]);
  expect(job.results.tasks.map(({ message }) => message)).toEqual(['not kept, as git ignores it: out/', null]);
});

test('a job in an ignored folder is refused, naming the way that works', async () => {
  const person = newPerson();
  person.write('.gitignore', 'scratch/\n');
  person.write('scratch/deep/file', '');
  const refused = await person.cli(['delegate', 'any request at all'], { cwd: person.path('scratch/deep') });
  expect(refused).toMatchObject({ exitCode: 1, stderr: expect.stringMatching(/ignores this folder.*--in-place/) });
});
