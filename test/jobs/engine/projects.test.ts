import { join } from 'node:path';
import { expect, test } from 'vitest';
import { delegateTasks, onBothDispatchers, untilSleeping } from '../../support/jobs';
import { newPerson } from '../../support/person';

onBothDispatchers((start) => {
  test("workers_by_depth counts a project's own workers, in any of its folders, and no others", async () => {
    const { person, server } = await start({ git: true });
    const small = newPerson();
    small.write('.orchestrator/config.json', { workers_by_depth: [1] });
    small.write('sub/file', '');
    const submit = (run: string, cwd: string) => server.client.submitJob('the root request', { tasks: [{ run }], cwd });
    await submit('sleep 600', person.project);
    await untilSleeping(person, 1);
    const first = await submit('sleep 600', small.project);
    await untilSleeping(person, 2);
    const second = await submit('true', small.path('sub'));
    expect((await server.request(`/jobs/${second}/status?wait=1`)).body.status).toBe('pending');
    await server.client.cancelJob(first);
    expect((await server.client.waitForCompletion(second)).code).toBe('ok');
  });
});

test("a worker keeps git's variables, but for those that point at the person's repository", async () => {
  const person = newPerson();
  const kept = {
    GIT_AUTHOR_NAME: 'the author',
    GIT_AUTHOR_EMAIL: 'author@example.invalid',
    GIT_COMMITTER_NAME: 'the committer',
    GIT_COMMITTER_EMAIL: 'committer@example.invalid',
    GIT_EDITOR: 'true',
    GIT_TERMINAL_PROMPT: '0',
    GIT_COMMIT: 'what-ci-sets',
  };
  const repository = person.path('.git');
  Object.assign(person.env, kept, {
    GIT_DIR: repository,
    GIT_COMMON_DIR: repository,
    GIT_WORK_TREE: person.project,
    GIT_INDEX_FILE: join(repository, 'index'),
    GIT_OBJECT_DIRECTORY: join(repository, 'objects'),
    GIT_CONFIG: join(repository, 'config'),
  });
  const { job } = await delegateTasks(person, [
    { run: 'env | grep ^GIT_' },
    { run: "git commit --quiet --allow-empty -m work && git log -1 --format='%an, %cn'" },
  ]);
  const [variables, commit] = job.results.tasks.map(({ output }) => output);
  expect(Object.fromEntries(variables.split('\n').map((line) => line.split('=')))).toEqual(kept);
  expect([commit, person.git('for-each-ref')]).toEqual(['the author, the committer', '']);
});
