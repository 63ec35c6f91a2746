import { join } from 'node:path';
import { expect, test } from 'vitest';
import { codesOf, delegateTasks, onBothDispatchers, servedPerson } from '../../support/jobs';
import { newPerson } from '../../support/person';

const TWO_LEVELS = [
  { id: 'direct', run: 'echo direct result' },
  {
    id: 'sub',
    prompt: 'the two parts',
    delegate: true,
    tasks: [{ run: 'echo first part' }, { run: 'echo second part' }],
  },
];
const BOTH_RESULTS = {
  status: 'completed',
  code: 'ok',
  usage: { tasks: 4, cost_usd: 0 },
  results: {
    tasks: [
      { id: 'direct', success: true, output: 'direct result', attempts: 1, child_job_ids: [] },
      {
        id: 'sub',
        output: expect.stringMatching(/sub-orchestrator.*first part.*second part/s),
        child_job_ids: [expect.any(String)],
      },
    ],
  },
};

/** A script that delegates `copies` of itself, each under a request and a command line of its own. */
function selfDelegating(person, { copies = 1, until = 99, flags = '' }) {
  const task = String.raw`{\"run\": \"sh $0 $$\"}`;
  const script = `echo "$ORCHESTRATOR_DEPTH" >> "$HOME/starts"
[ "$ORCHESTRATOR_DEPTH" -lt ${until} ] || exit 0
echo "[${Array(copies).fill(task).join(',')}]" > "$HOME/$$.json"
exec orchestrator delegate "a copy made by $$" --tasks "$HOME/$$.json" ${flags}`;
  return [{ run: `sh ${person.write(join(person.home, 'copy.sh'), script)}` }];
}
const starts = (person) => person.read(join(person.home, 'starts')).trim().split('\n');

onBothDispatchers((start) => {
  test('a two-level run through the client', async () => {
    const { server } = await start({ git: true });
    expect(await server.runJob(TWO_LEVELS)).toMatchObject(BOTH_RESULTS);
  });

  test('a chain to depth 5 completes', async () => {
    const { person, server } = await start();
    expect(await server.runJob(selfDelegating(person, { until: 5 }), { max_recursion_depth: 5 })).toMatchObject({
      code: 'ok',
    });
    expect(starts(person)).toEqual(['0', '1', '2', '3', '4', '5']);
  });

  test('one level more is refused, whatever the worker claims', async () => {
    const { person, server } = await start();
    const flags = '--current-depth 0 --max-recursion-depth 5';
    const job = await server.runJob(selfDelegating(person, { flags }), { max_recursion_depth: 2 });
    expect(job.results.tasks[0].output).toContain('depth_exceeded');
    expect(starts(person)).toEqual(['0', '1', '2']);
    expect(codesOf(await server.runJob(TWO_LEVELS, { max_recursion_depth: 0 }))).toEqual(['ok', 'depth_exceeded']);
  });

  test('ten waiting parents do not starve their children', async () => {
    const { person, server } = await start();
    const file = person.write(join(person.home, 'child.json'), [{ run: 'echo child' }]);
    const allHere = 'touch ~/"p$ORCHESTRATOR_TASK_ID"; until [ "$(ls ~/p* | wc -l)" -ge 10 ]; do sleep 0.1; done';
    const parents = Array(10).fill({ run: `${allHere}; orchestrator delegate "the child job" --tasks ${file}` });
    expect(await server.runJob(parents, { max_workers: 10 })).toMatchObject({ code: 'ok', usage: { tasks: 20 } });
  });

  test('a task that delegates five copies of itself never starts more than the budget allows', async () => {
    const { person, server } = await start();
    const config = { budget: { tasks: 10 }, max_recursion_depth: 5, max_workers: 3 };
    const job = await server.runJob(selfDelegating(person, { copies: 5 }), config);
    expect(job).toMatchObject({
      code: 'budget_exhausted',
      message: expect.stringContaining('budget.tasks'),
      usage: { tasks: 10 },
    });
    expect(starts(person).length).toBeLessThanOrEqual(10);
  });

  test("a child that repeats an ancestor's request or tasks is refused", async () => {
    const { person, server } = await start();
    const tasks = [{ run: 'orchestrator delegate "request number $$" --tasks "$HOME/same.json"' }];
    person.write(join(person.home, 'same.json'), tasks);
    expect((await server.runJob(tasks)).results.tasks[0].output).toContain('circular_request: tasks');
    expect(codesOf(await server.runJob([{ prompt: ' The root  request', delegate: true }]))).toEqual([
      'circular_request',
    ]);
  });

  test('the owner can hang a job under a running one, and cancels both', async () => {
    const { server } = await start();
    const parent = await server.client.submitJob('the parent job', { tasks: [{ run: 'sleep 600' }] });
    const child = await server.client.submitJob('the child job', {
      tasks: [{ run: 'sleep 601' }],
      parent_job_id: parent,
    });
    await server.client.cancelJob(parent);
    expect(await server.client.getResults(child)).toMatchObject({ depth: 1, code: 'cancelled' });
  });
});

test('a two-level run through the CLI, which starts the coordinator', async () => {
  const person = newPerson();
  const { exitCode, job } = await delegateTasks(person, TWO_LEVELS);
  expect({ exitCode, job }).toMatchObject({ exitCode: 0, job: BOTH_RESULTS });
  expect(await person.run('jobs', 'tree', job.job_id)).toMatch(
    /✔ CTO .*\n├─ ✔ direct.*\n└─ ✔ sub.*\n {3}└─ ✔ PM .*\n {6}├─ ✔ 1 echo first/,
  );
});

test('in place, tasks run one at a time unless max_workers is given', async () => {
  const { server } = await servedPerson();
  expect((await server.runJob(Array(3).fill({ run: 'mkdir lock && sleep 0.1 && rmdir lock' }))).code).toBe('ok');
});
