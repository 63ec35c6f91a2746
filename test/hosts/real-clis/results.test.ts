import { describe, expect, test } from 'vitest';
import { workerProcesses } from '../../support/coordinator';
import { delegateTasks } from '../../support/jobs';
import type { Turn } from '../../support/model-api';
import { newPerson } from '../../support/person';
import {
  expectResetInThreeHours,
  inThreeHours,
  OUT_OF_QUOTA,
  RETRY_IN_THREE_HOURS,
  tooMany,
} from '../../support/quota';
import { DRIVERS, HOSTS } from './hosts';
import { type Host, withHosts } from './setups';

const copilotShell = (command: string, more: object) => ({
  tool: 'bash',
  input: { command, description: 'run', ...more },
});
const SERVERS = {
  codex: [{ tool: 'exec_command', input: { cmd: 'sleep 600', yield_time_ms: 300 } }],
  copilot: [copilotShell('sleep 600', { mode: 'async' }), copilotShell('sleep 600', { mode: 'async', detach: true })],
  opencode: [DRIVERS.opencode.shell('sleep 600 &')],
  gemini: [{ tool: 'run_shell_command', input: { command: 'sleep 600', is_background: true } }],
};

const UNPAID = tooMany({
  type: 'insufficient_quota',
  code: 'insufficient_quota',
  message: 'You exceeded your current quota, please check your plan and billing details.',
});
const DAILY = tooMany({ message: 'Rate limit reached on tokens per day (TPD). Please try again in 3h0m5.5s.' });
const google = (message: string, ...details: [type: string, fields: object][]) =>
  tooMany({
    code: 429,
    status: 'RESOURCE_EXHAUSTED',
    message,
    details: details.map(([type, fields]) => ({ '@type': `type.googleapis.com/google.rpc.${type}`, ...fields })),
  });
/** Each host passes on the time of the first. */
const QUOTAS = {
  codex: [RETRY_IN_THREE_HOURS, UNPAID, tooMany({ type: 'usage_limit_reached', resets_at: inThreeHours() })],
  copilot: [DAILY, RETRY_IN_THREE_HOURS, UNPAID, { status: 402 }],
  opencode: [RETRY_IN_THREE_HOURS, DAILY, UNPAID],
  gemini: [
    google('Your quota will reset after 3h2m1s.', ['RetryInfo', { retryDelay: '10921s' }]),
    google('Out of quota.', ['QuotaFailure', { violations: [{ quotaId: 'GenerateRequestsPerDayPerProject' }] }]),
  ],
};
const BY_THE_MINUTE = tooMany({
  code: 429,
  message: 'You exceeded your current quota, please check your plan and billing details. Please retry in 1.5s.',
});

/** Runs one task for each script, one at a time: OpenCode's first runs in a new home lock each other out. */
async function runEach(host: Host, scripts: Turn[][], ...flags: string[]) {
  const person = newPerson();
  const markers = scripts.map((_, index) => `@@${index}`);
  await withHosts(person, [host], Object.fromEntries(markers.map((marker, at) => [marker, scripts[at]])));
  const tasks = markers.map((prompt) => ({ prompt }));
  const { job } = await delegateTasks(person, tasks, '--agent', host, '--max-workers', '1', ...flags);
  return { person, job, tasks: job.results.tasks };
}

describe.each(HOSTS)('%s', (host) => {
  test('an agent that leaves a server running is ok, and its report is whole', async () => {
    const text = 'it is up\u2028and running';
    const { person, tasks } = await runEach(
      host,
      SERVERS[host].map((start) => [start, { text }]),
      '--allow',
      'Bash',
    );
    const message = expect.stringMatching(/^stopped what it left running: .*sleep 600/);
    expect(tasks).toMatchObject(SERVERS[host].map(() => ({ code: 'ok', attempts: 1, output: text, message })));
    expect(workerProcesses(person)).toEqual([]);
  });

  test('a quota that is used up ends after one attempt', async () => {
    const { tasks } = await runEach(
      host,
      QUOTAS[host].map((reply) => [reply]),
    );
    expect(tasks).toMatchObject(QUOTAS[host].map(() => OUT_OF_QUOTA));
    expectResetInThreeHours(tasks[0]);
  });

  test('a limit that passes soon is no quota, whatever its words', async () => {
    const { tasks } = await runEach(host, [[BY_THE_MINUTE]], '--max-attempts', '1');
    expect(tasks).toMatchObject([{ code: 'rate_limited' }]);
  });

  test("a later agent has an earlier task's failure, and can read its log", async () => {
    const person = newPerson();
    const readLog = ({ body }) =>
      DRIVERS[host].shell(/For its full log, run: (.+?)\\n/.exec(JSON.stringify(body))?.[1] ?? 'false');
    const api = await withHosts(person, [host], { '@@fix': [readLog] });
    const tests = { id: 'tests', run: "seq -f 'line %g of the output' 100; echo FAIL sum.test.js" };
    await delegateTasks(person, [tests, { prompt: '@@fix', after: ['tests'] }], '--agent', host);
    expect(JSON.stringify(api.requests.find(({ marker }) => marker === '@@fix')?.body)).toContain('FAIL sum.test.js');
    expect(api.toolResults('@@fix')[0].text).toContain('line 50 of the output');
  });
});

test('Copilot still waits for a slow command, as it tells its agent that it will', async () => {
  const script = [
    copilotShell('sleep 43; touch passed.txt', { initial_wait: 30 }),
    // Copilot makes the second of these turns itself, to read the command's output.
    ...Array(2).fill({ text: 'waiting' }),
    copilotShell('sleep 600', { mode: 'async' }),
    { text: 'it is up' },
  ];
  const { job, tasks } = await runEach('copilot', [script], '--allow', 'Bash');
  expect(tasks).toMatchObject([{ code: 'ok', output: 'it is up', message: 'stopped what it left running: sleep 600' }]);
  expect(job.changes.files).toEqual(['passed.txt']);
});

test('on OpenCode, a command that starts a server gives its output, and is held to the same rules', async () => {
  const person = newPerson();
  const { shell } = DRIVERS.opencode;
  const api = await withHosts(person, ['opencode'], {
    '@@one': [shell('sleep 600 & echo started # a comment'), shell('touch denied.txt &'), shell('mkdir unasked &')],
  });
  person.write('opencode.json', { permission: { bash: { '*': 'ask', 'touch *': 'deny' } } });
  const flags = ['--agent', 'opencode', '--allow', 'Bash(sleep:*)', '--allow', 'Bash(echo:*)'];
  const { job } = await delegateTasks(person, [{ prompt: '@@one' }], ...flags);
  expect(job.results.tasks[0].refused.join()).toMatch(/^Bash\(touch[^{}]*Bash\(mkdir[^{}]*$/);
  expect(api.toolResults('@@one').map(({ text }) => text)).toEqual([
    'started\n',
    expect.stringContaining('specified a rule'),
    expect.stringContaining('rejected permission'),
  ]);
});
