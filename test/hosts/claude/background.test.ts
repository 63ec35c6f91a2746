import { expect, test } from 'vitest';
import { bash, prompts, withClaude, write } from '../../support/agents';
import { workerProcesses } from '../../support/coordinator';
import { delegateTasks, describeWithRedis, redisFor, served, working } from '../../support/jobs';
import { newPerson } from '../../support/person';

const inBackground = (command: string) => bash(command, { run_in_background: true });
const REPORT = { text: 'the server is up' };
const STOPPED = { code: 'ok', attempts: 1, output: REPORT.text, message: 'stopped what it left running: sleep 600' };

test('an agent that leaves a server running is ok after one attempt, however the server was started', async () => {
  const person = newPerson();
  await withClaude(person, {
    '@@asked': [write('a.txt'), inBackground('sleep 600'), REPORT],
    '@@moved': [bash('sleep 600', { timeout: 100 }), REPORT],
    '@@detached': [bash('nohup sleep 600 >/dev/null 2>&1 &'), REPORT],
  });
  const { job } = await delegateTasks(person, prompts('@@asked', '@@moved', '@@detached'), '--allow', 'Bash');
  expect(job.results.tasks).toMatchObject([STOPPED, STOPPED, STOPPED]);
  expect(job).toMatchObject({ changes: { files: ['a.txt'] }, usage: { model_calls: 7, cost_usd: expect.any(Number) } });
  expect(workerProcesses(person)).toEqual([]);
});

test("a server is on no tool's clock, and an agent that has reported is on no task's", async () => {
  const person = newPerson();
  await withClaude(person, { '@@one': [inBackground('sleep 600'), REPORT] });
  const tasks = [{ prompt: '@@one', timeout_seconds: 9 }];
  const { job } = await delegateTasks(person, tasks, '--allow', 'Bash', '--tool-timeout-seconds', '4');
  expect(job.results.tasks).toMatchObject([STOPPED]);
});

test('beside a server, an agent still hears of a short command, a subagent and a child job', async () => {
  const person = newPerson();
  const waitingFor = (turn) => [inBackground('sleep 600'), turn, { text: 'waiting' }, REPORT];
  await withClaude(person, {
    '@@short': waitingFor(inBackground('sleep 3')),
    '@@lead': waitingFor({ tool: 'Agent', input: { description: 'work', prompt: '@@helper' } }),
    '@@helper': [bash('sh -c "sleep 13"')],
    '@@parent': waitingFor(inBackground(`orchestrator delegate "the part of @@child"`)),
    '@@child': [bash('sh -c "sleep 13"; touch child.txt')],
  });
  const { job } = await delegateTasks(person, prompts('@@short', '@@lead', '@@parent'), '--allow', 'Bash');
  expect(job.results.tasks).toMatchObject([STOPPED, STOPPED, STOPPED]);
  expect(job.changes.files).toEqual(['child.txt']);
});

test('a command says what it left running, too', async () => {
  const run = 'sleep 600 & until [ "$(cat /proc/$!/comm)" = sleep ]; do :; done';
  const { job } = await delegateTasks(newPerson(), [{ run }]);
  expect(job.results.tasks).toMatchObject([{ code: 'ok', message: STOPPED.message }]);
});

describeWithRedis('on another machine', () => {
  test('an agent that leaves a server running is ok, and its changes come back', async () => {
    const [person, machine] = [newPerson(), newPerson({ git: false })];
    await withClaude(machine, { '@@one': [write('a.txt'), inBackground('sleep 600'), REPORT] });
    const redis = await redisFor(person);
    const server = await served(person, { args: ['--queue', redis.url] });
    await working(machine, redis.url, server.url);
    const job = await server.runJob(prompts('@@one'), { allowed_tools: ['Bash'] });
    expect(job).toMatchObject({ changes: { files: ['a.txt'] }, results: { tasks: [STOPPED] } });
    expect(workerProcesses(machine)).toEqual([]);
  });
});
