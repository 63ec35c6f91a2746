// Each stated limit, passed by far, in a process whose heap could not hold the input.
import { once } from 'node:events';
import { appendFileSync, truncateSync } from 'node:fs';
import { request } from 'node:http';
import { json } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { KEY } from '../support/coordinator';
import { served } from '../support/jobs';
import { enabledPerson, newPerson } from '../support/person';
import { Transcript } from '../support/transcript';

const MIB = 1024 * 1024;
const HEAP_MIB = 64;
const OVER_HEAP = (HEAP_MIB + 16) * MIB;
const env = { NODE_OPTIONS: `--max-old-space-size=${HEAP_MIB}` };
const TEAM = '.orchestrator/config.json';

const refusal = (cause) => ({ exitCode: 1, stderr: expect.stringMatching(new RegExp(`^error: .*${cause}.*$`)) });
const nest = (open, close, levels) => `${open.repeat(levels)}1${close.repeat(levels)}`;

const FILES = [
  ['of a gigabyte', 'over the limit of 1 MiB', (person, path) => truncateSync(person.write(path, ''), 1024 * MIB)],
  ['of nested lists', 'nested deeper than 64', (person, path) => person.write(path, nest('[', ']', 400_000))],
  ['of nested objects', 'nested deeper than 64', (person, path) => person.write(path, nest('{"a":', '}', 100_000))],
  ['just too deep', 'nested deeper than 64', (person, path) => person.write(path, nest('[1,', ']', 65))],
  ['of nothing but errors', 'not valid JSON', (person, path) => person.write(path, `[${','.repeat(MIB - 2)}]`)],
] as const;

test.each(FILES)('a settings file %s is named, and the hook judges on', async (_name, cause, make) => {
  const person = await enabledPerson();
  make(person, TEAM);
  expect(await person.cli(['config', 'set', 'level', 'strict', '--team'], { env })).toMatchObject(refusal(cause));
  expect(await person.call('Write', { file_path: 'a' }, {}, { env })).toMatchObject({
    decision: 'deny',
    notice: expect.stringContaining(cause),
  });
});

test.each(FILES)('a task file %s is refused', async (_name, cause, make) => {
  const person = newPerson();
  make(person, 'tasks.json');
  const result = await person.cli(['delegate', 'a long enough request', '--tasks', 'tasks.json'], { env });
  expect(result).toMatchObject(refusal(cause));
});

test('a request on standard input is refused past 1 MiB', async () => {
  const result = await newPerson().cli(['delegate', '-'], { env, input: Buffer.alloc(OVER_HEAP, 'x') });
  expect(result).toMatchObject(refusal('over the limit of 1 MiB'));
});

test('a payload over 32 MiB gets no decision', async () => {
  const person = await enabledPerson();
  const reply = await person.call('Write', { file_path: 'a', content: 'x'.repeat(OVER_HEAP) }, {}, { env });
  expect(reply).toMatchObject({ decision: undefined, notice: expect.stringContaining('32 MiB') });
});

test.each([
  ['of 8 MiB', '1 MiB', () => 'ls;'.repeat((8 * MIB) / 3)],
  ['of nested substitutions', 'deeper than 32', () => nest('$(', ')', 300_000)],
  ['of nested subshells', 'deeper than 32', () => nest('( ', ' )', 200_000)],
  ['of nested conditions', 'deeper than 32', () => nest('if a; then ', '; fi', 60_000)],
  ['of here-documents', 'parse', () => `cat ${'<<a '.repeat(200_000)}`],
])('a shell line %s is denied', async (_name, cause, line) => {
  const reply = await (await enabledPerson()).bash(line(), {}, { env });
  expect(reply).toMatchObject({ decision: 'deny', message: expect.stringContaining(cause) });
});

test('the API refuses a body that is too large or too deep, and serves on', async () => {
  const server = await served(newPerson(), { env });
  const large = { status: 413, body: { error: { message: expect.stringContaining('1 MiB') } } };
  expect(await post(server.url, { 'Content-Length': OVER_HEAP })).toMatchObject(large);
  expect(await post(server.url, { 'Transfer-Encoding': 'chunked' })).toMatchObject(large);
  expect(await server.request('/orchestrate', nest('[', ']', 400_000))).toMatchObject({
    status: 400,
    body: { error: { message: expect.stringContaining('nested deeper than 32') } },
  });
  expect((await server.runJob([{ run: 'true' }])).code).toBe('ok');
});

/** Sends the start of a body that never ends, so the answer cannot have waited for the rest. */
async function post(url, headers) {
  const sending = request(`${url}/api/v1/orchestrate`, { method: 'POST', headers: { 'X-API-Key': KEY, ...headers } });
  sending.write(Buffer.alloc(headers['Content-Length'] ? 1 : MIB + 1, ' '));
  const [response] = await once(sending, 'response');
  const body = await json(response);
  sending.destroy();
  return { status: response.statusCode, body };
}

test('replay sizes a huge result, skips a line past the limit, and reads on', async () => {
  const person = newPerson();
  const transcript = new Transcript(person.project);
  const file = person.write(
    'session.jsonl',
    transcript.call('Bash', { command: 'npm test' }, 'x'.repeat(OVER_HEAP / 10), { toolUseResult: {} }).take(),
  );
  appendFileSync(file, `{"numbers":[${'1,'.repeat(OVER_HEAP / 2)}1]}\n`);
  appendFileSync(file, transcript.call('Bash', { command: 'git status' }).take());
  const { stdout } = await person.cli(['replay', file, '--json'], { env });
  expect(JSON.parse(stdout)).toMatchObject({
    calls: 2,
    skipped_lines: { unreadable: 1 },
    result_bytes: { kept_out: OVER_HEAP / 10 },
  });
});

test("a task's flood of output ends at the budget, with its log cut to size", async () => {
  const person = newPerson();
  const server = await served(person, { env });
  const job = await server.runJob([{ run: 'yes a line of output' }]);
  expect(job).toMatchObject({ code: 'budget_exhausted', message: expect.stringContaining('output_bytes') });
  expect(job.results.tasks[0].output.length).toBeLessThanOrEqual(16_000);
  expect((await person.run('jobs', 'logs', job.job_id)).length).toBeLessThan(1.25 * MIB);
});
