import assert from 'node:assert/strict';
import { setTimeout as delay } from 'node:timers/promises';
import { timed } from '../bench/support/measure';
import { serve } from '../test/support/coordinator';
import { query, randomMoments, scenario } from './support';

const HOOK_KILLS = 1000;
// Many calls end before their moment comes.
const MOMENTS_FOR_EACH_KILL = 10;
const AT_ONCE = 4;
const COORDINATOR_KILLS = 100;
const TASKS = [
  { id: 'first', run: 'echo first | tee first.txt' },
  { prompt: 'the child job', delegate: true, tasks: [{ run: 'touch a' }, { run: 'setsid sleep 600 & touch b' }] },
  { run: 'cp first.txt last.txt; sleep 0.1', after: ['first'] },
];

await scenario('hook calls killed at random moments', async (person) => {
  await person.run('enable');
  const answered: string[] = [];
  let killed = 0;
  const call = async (id: string, killAfterMs?: number): Promise<void> => {
    const input = JSON.stringify(person.payload('Write', { file_path: 'a' }, { tool_use_id: id }));
    const hook = person.cli(['hook'], { input });
    const timer = killAfterMs === undefined ? undefined : setTimeout(() => hook.kill('SIGKILL'), killAfterMs);
    const { stdout, signal } = await hook;
    clearTimeout(timer);
    if (signal === 'SIGKILL') killed += 1;
    else assert(stdout, `${id} ended without an answer`);
    if (!stdout) return;
    assert.match(stdout, /^\{"hookSpecificOutput".*"deny"/);
    answered.push(id);
  };
  const lanes = (work: (lane: number) => Promise<void>) =>
    Promise.all(Array.from({ length: AT_ONCE }, (_, lane) => work(lane)));
  await call('warm');
  const moments = randomMoments(
    HOOK_KILLS * MOMENTS_FOR_EACH_KILL,
    await timed(() => lanes((lane) => call(`timed ${lane}`))),
  );
  await lanes(async () => {
    while (killed < HOOK_KILLS && moments.length > 0) await call(`call ${moments.length}`, moments.pop());
  });
  assert(killed >= HOOK_KILLS, `only ${killed} calls were killed`);
  await call('last');
  const recorded = new Set(query(person, 'history.db', 'SELECT call_id FROM calls'));
  assert.deepEqual(
    answered.filter((id) => !recorded.has(id)),
    [],
  );
  assert(answered.includes('last'));
  return `${killed} kills; all ${answered.length} answered calls are recorded`;
});

await scenario('the coordinator killed in the middle of runs', async (person) => {
  const first = await serve(person);
  const duration = await timed(() => first.runJob(TASKS));
  await first.stop();
  const seen = new Map<string, { success: boolean }[]>();
  for (const moment of randomMoments(COORDINATOR_KILLS, duration)) {
    const server = await serve(person);
    const following = (async () => {
      const id = await server.client.submitJob('a run to interrupt', { tasks: TASKS });
      seen.set(id, []);
      for await (const _status of server.client.pollJob(id))
        seen.set(id, (await server.client.getResults(id)).results.tasks);
    })().catch(() => undefined);
    await delay(moment);
    await server.stop('SIGKILL');
    await following;
  }
  const last = await serve(person);
  let finished = 0;
  for (const [id, before] of seen) {
    const { code, results, changes } = await last.client.getResults(id);
    assert(code === 'ok' || code === 'worker_lost', `job ${id} ended with ${code}`);
    assert.equal(changes?.files.includes('first.txt'), results.tasks[0].success);
    for (const [index, task] of before.entries()) if (task.success) assert.deepEqual(results.tasks[index], task);
    finished += before.filter((task) => task.success).length;
  }
  await last.stop();
  return `${COORDINATOR_KILLS} kills; all ${seen.size} acknowledged jobs and ${finished} results seen before a kill are there`;
});
