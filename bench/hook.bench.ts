// The command that `install` registers, as a host runs it, beside cc-safety-net and an empty Node script.
import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { quote } from 'shlex';
import { serve, submitFullTree, workerProcesses } from '../test/support/coordinator';
import { registeredCommand, startResident } from '../test/support/registered';
import { BIN, PACKAGE, Scratch } from '../test/support/scratch';
import { fillHistory } from './support/history';
import { median, percentile, report, type Subject, timeInterleaved } from './support/measure';
import { callOverSocket } from './support/resident';

const ROUNDS = 200;
const person = new Scratch();
const throughShell = (name: string, line: string, input?: () => string): Subject => ({
  name,
  command: ['/bin/sh', '-c', line],
  input,
  env: person.env,
  cwd: person.project,
});
const node = (...args: string[]): string => [process.execPath, ...args].map(quote).join(' ');
const bash =
  (command: string, fields = {}) =>
  (): string =>
    JSON.stringify(person.payload('Bash', { command }, { session_id: randomUUID(), ...fields }));
const PASSING = 'git log --oneline | head -5';

function compareWithOthers(hasLimits = true): void {
  const elsewhere = join(person.folder, 'not enabled');
  mkdirSync(elsewhere, { recursive: true });
  const ours = Object.entries({
    'a pass': bash(PASSING),
    'a denial': bash('cd api && npm test 2>&1 | tail -20'),
    "a subagent's call": bash('npm test', { agent_id: 'a' }),
    "a project that isn't enabled": bash('npm test', { cwd: elsewhere }),
  }).map(([name, input]) => throughShell(name, registeredCommand(person), input));
  const rival = node(join(PACKAGE, 'node_modules/cc-safety-net/dist/bin/cc-safety-net.js'), 'hook', '--claude-code');
  const others = [
    throughShell('cc-safety-net', rival, bash(PASSING)),
    throughShell('empty Node script', node(person.write('../empty.js', ''))),
    throughShell('true(1)', '/usr/bin/true'),
  ];
  const samples = timeInterleaved([...others, ...ours], ROUNDS);
  for (const { name } of others) report(`${name}, median`, median(samples[name]), 'ms');
  report("true(1), 99th percentile: the machine's own noise", percentile(samples['true(1)'], 0.99), 'ms');
  const limit = (name: string, times: number) => (hasLimits ? { atMost: median(samples[name]) / times } : undefined);
  for (const { name } of ours) {
    report(`${name}, median`, median(samples[name]), 'ms', limit('cc-safety-net', 10));
    report(`${name}, 99th percentile`, percentile(samples[name], 0.99), 'ms', limit('empty Node script', 2));
  }
}

function compareLargeWrite(megabytes: number): void {
  const content = 'const text = "é";\n'.repeat((megabytes * 1e6) / 19);
  const payload = JSON.stringify(
    person.payload('Write', { file_path: person.path('a.ts'), content }, { tool_use_id: undefined }),
  );
  const input = (): string => payload;
  const { ours, cold } = timeInterleaved(
    [throughShell('ours', registeredCommand(person), input), throughShell('cold', node(BIN, 'hook'), input)],
    20,
  );
  report(`a Write of ${megabytes} MB, beside the cold path`, median(ours), 'ms', { atMost: median(cold) });
}

async function compareDuringRun(): Promise<void> {
  console.log('  While a run of 29 workers is going, each printing ten lines a second:');
  const server = await serve(person);
  try {
    await submitFullTree(person, server, 'sleep 600 & while :; do echo working; sleep 0.1; done');
    while (workerProcesses(person).filter((line) => line === 'sleep 600').length < 29) await delay(100);
    compareWithOthers(false);
  } finally {
    await server.stop();
  }
}

try {
  await person.run('install');
  const resident = await startResident(person);
  compareWithOthers();
  for (let call = 0; call < 100_000; call++) {
    const reply = await callOverSocket(resident, person, bash(call % 2 ? `cat file-${call}` : `npm test -- ${call}`)());
    if (!reply.startsWith('answer')) throw new Error(`call ${call} got: ${reply}`);
  }
  const kilobytes = Number(execFileSync('ps', ['-o', 'rss=', '-p', String(resident.pid)], { encoding: 'utf8' }));
  report('resident process after 100,000 calls', kilobytes / 1000, 'MB', { atMost: 80 });
  compareLargeWrite(1);
  compareLargeWrite(10);
  await compareDuringRun();
  console.log('  With a million more rows of history:');
  fillHistory(person, 1_000_000);
  compareWithOthers();
} finally {
  person.remove();
}
