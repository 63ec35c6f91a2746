import { expect, test } from 'vitest';
import { leftOn, newFleet } from '../../server/fleet/support';
import { bash, prompts, withClaude, write } from '../../support/agents';
import { workerProcesses } from '../../support/coordinator';
import { delegateTasks, describeWithRedis } from '../../support/jobs';
import { newPerson } from '../../support/person';

describeWithRedis('Claude Code on other machines', () => {
  test('two workers with no folder in common finish a two-level run, and apply brings all its changes', async () => {
    const { person, addWorker } = await newFleet();
    person.write('uncommitted.txt', 'from the person\n');
    const bothStarted = (turn) => async () => {
      await expect.poll(() => apis.every(({ requests }) => requests.length > 0)).toBe(true);
      return turn;
    };
    const scripts = {
      '@@direct': [bothStarted(bash('cp uncommitted.txt direct.txt'))],
      '@@lead': [
        bothStarted(write('draft.txt', 'from the lead\n')),
        bash('orchestrator delegate "the part of @@engineer"'),
        bash('cp deep.txt lead.txt'),
      ],
      '@@engineer': [bash('cp draft.txt deep.txt'), { text: 'engineer reports' }],
    };
    const machines = [newPerson({ git: false }), newPerson({ git: false })];
    const apis = await Promise.all(machines.map((machine) => withClaude(machine, scripts)));
    await Promise.all(machines.map((machine) => addWorker({ machine, args: ['--concurrency', '1'] })));

    const { job } = await delegateTasks(person, prompts('@@direct', '@@lead'));
    expect(job).toMatchObject({ code: 'ok', usage: { tasks: 3, tool_calls: 5, model_calls: 8 } });
    expect(apis.flatMap((api) => api.toolResults('@@lead'))[1].text).toContain('engineer reports');
    await person.run('jobs', 'apply', job.job_id);
    expect(['direct.txt', 'draft.txt', 'deep.txt', 'lead.txt'].map((name) => person.read(name))).toEqual([
      'from the person\n',
      ...Array(3).fill('from the lead\n'),
    ]);
    expect(machines.flatMap(leftOn)).toEqual([]);
  });

  test('an agent whose worker is killed is tried again on another', async () => {
    const { server, addWorker } = await newFleet({ lease: 6 });
    const [doomed, other] = [newPerson({ git: false }), newPerson({ git: false })];
    const api = await withClaude(doomed, { '@@one': [{ hang: true }] });
    await withClaude(other, { '@@one': [write('a.txt')] });
    const { signal } = await addWorker({ machine: doomed });
    const job = server.runJob(prompts('@@one'));
    await expect.poll(() => api.requests.length).toBeGreaterThan(0);
    signal('SIGKILL');
    await addWorker({ machine: other });
    expect(await job).toMatchObject({
      usage: { cost_usd: null },
      changes: { files: ['a.txt'] },
      results: { tasks: [{ code: 'ok', attempts: 2 }] },
    });
    expect(workerProcesses(doomed)).toEqual([]);
  });
});
