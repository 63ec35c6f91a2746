import { expect, test } from 'vitest';
import { bash, prompts, withClaude } from '../../support/agents';
import { delegateTasks } from '../../support/jobs';
import { newPerson } from '../../support/person';
import { expectResetInThreeHours, inThreeHours, OUT_OF_QUOTA, RETRY_IN_THREE_HOURS } from '../../support/quota';

/** Runs the first command that the prompt names for a log, with `rest` in place of its end. */
const readLog =
  (rest: (command: string) => string) =>
  ({ body }) =>
    bash(rest(/For its full log, run: (.+?)\\n/.exec(JSON.stringify(body))?.[1] ?? 'false'));

test('a long retry-after and an empty account end after one request', async () => {
  const person = newPerson();
  const error = { type: 'invalid_request_error', message: 'Your credit balance is too low to access the API.' };
  const api = await withClaude(person, {
    '@@hours': [RETRY_IN_THREE_HOURS],
    '@@later': [({ count }) => (count === 1 ? { status: 429 } : bash('true')), RETRY_IN_THREE_HOURS],
    '@@credit': [{ status: 400, body: { type: 'error', error } }],
  });
  const { job } = await delegateTasks(person, prompts('@@hours', '@@later', '@@credit'));
  expect(job.results.tasks).toMatchObject([OUT_OF_QUOTA, OUT_OF_QUOTA, OUT_OF_QUOTA]);
  expect(api.requests.filter(({ marker }) => marker === '@@hours')).toHaveLength(1);
});

test("a plan's limit ends with the time of its reset, and a passing limit is still retried", async () => {
  const person = newPerson();
  const headers = {
    'anthropic-ratelimit-unified-status': 'rejected',
    'anthropic-ratelimit-unified-reset': String(inThreeHours()),
    'anthropic-ratelimit-unified-representative-claim': 'five_hour',
  };
  await withClaude(person, {
    '@@plan': [{ status: 429, headers }],
    '@@passing': [({ count }) => (count <= 2 ? { status: 429 } : { text: 'through' })],
  });
  Object.assign(person.env, { ANTHROPIC_API_KEY: undefined, CLAUDE_CODE_OAUTH_TOKEN: 'dummy-token' });
  const { job } = await delegateTasks(person, prompts('@@plan', '@@passing'));
  expect(job.results.tasks).toMatchObject([OUT_OF_QUOTA, { code: 'ok', attempts: 2 }]);
  expectResetInThreeHours(job.results.tasks[0]);
});

test('a report keeps its line and paragraph separators, and a long one its end', async () => {
  const person = newPerson();
  const text = 'one\u2028two\u2029three\u0085four';
  await withClaude(person, {
    'first\u2028item': [{ ...bash('true'), text: 'an earlier message' }, { text }],
    '@@long': [{ text: `start ${'word '.repeat(5000)}verdict` }],
  });
  const job = await person.json('delegate', 'Sub-tasks:\n1. first\u2028item\n2. @@long');
  expect(job.results.tasks).toMatchObject([{ output: text }, { output: expect.stringMatching(/^start.*….*verdict$/) }]);
});

test("a later agent has an earlier task's failure, and can read the rest of its log but no other", async () => {
  const person = newPerson();
  const api = await withClaude(person, {
    '@@fix': [
      readLog((command) => `${command} | grep -B1 -m1 'line 3000'`),
      readLog((command) => command.replace(/--task .*/, '--task other')),
      readLog((command) => command.replace(/--task .*/, '')),
    ],
  });
  const { job } = await delegateTasks(person, [
    { id: 'the tests', run: "seq -f 'line %g of the output' 9000; echo FAIL sum.test.js" },
    { id: 'other', run: 'echo unrelated' },
    { prompt: '@@fix', after: ['the tests'] },
  ]);
  expect(job.code).toBe('ok');
  expect(JSON.stringify(api.requests[0].body)).toContain('FAIL sum.test.js');
  expect(api.toolResults('@@fix').map(({ text }) => text)).toEqual([
    expect.stringContaining('line 2999 of the output'),
    ...Array(2).fill(expect.stringContaining("outside this worker's subtree")),
  ]);
});

test('the failure also passes out of one delegate task and into another', async () => {
  const person = newPerson();
  const onChild =
    (action: string) =>
    ({ body }) =>
      bash(`orchestrator jobs ${action} ${/ran this as job (\w+)/.exec(JSON.stringify(body))?.[1]}`);
  const api = await withClaude(person, { '@@fix': [onChild('logs'), onChild('cancel')] });
  await delegateTasks(person, [
    { id: 'tests', run: "seq -f 'line %g of the output' 100; printf 'FAIL %s' sum.test.js", delegate: true },
    { prompt: 'the work of @@fix', after: ['tests'], delegate: true },
  ]);
  expect(JSON.stringify(api.requests[0].body)).toContain('FAIL sum.test.js');
  expect(api.toolResults('@@fix')).toMatchObject([
    { text: expect.stringContaining('line 50 of the output') },
    { isError: true, text: expect.stringContaining("outside this worker's subtree") },
  ]);
});

test('a plan with more tasks than the budget has left goes back to the planner', async () => {
  const person = newPerson();
  const plan = (count: number) => ({
    tool: 'StructuredOutput',
    input: { tasks: Array(count).fill({ prompt: '@@part' }) },
  });
  await withClaude(person, {
    '@@root': [({ body }) => plan(JSON.stringify(body).includes('leaves it 3') ? 2 : 4)],
    '@@part': [],
  });
  const job = await person.json('delegate', 'a request for @@root', '--plan', '--max-tasks', '4');
  expect(job).toMatchObject({ code: 'ok', usage: { tasks: 4 } });
});
