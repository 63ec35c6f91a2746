// What the engine adds to a job, and how soon a tree of workers is gone.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { KEY, type Served, serve, submitFullTree, workerProcesses } from '../test/support/coordinator';
import { BIN, PACKAGE, Scratch } from '../test/support/scratch';
import { median, peakMegabytes, report, type Subject, timed, timeInterleaved } from './support/measure';

const ROUNDS = 30;
const REQUEST = 'a benchmark job';
const STUBBORN = `(setsid sh -c 'trap "" TERM; sleep 600' >/dev/null 2>&1 &); trap "" TERM; nohup sleep 601`;

async function withServer(work: (person: Scratch, server: Served) => Promise<void>): Promise<void> {
  const person = new Scratch({ git: false });
  const server = await serve(person);
  try {
    await work(person, server);
  } finally {
    await server.stop();
    person.remove();
  }
}

async function clientCost(person: Scratch, server: Served): Promise<void> {
  const { job_id } = await server.runJob([{ run: 'true' }]);
  const url = JSON.stringify(`${server.url}/api/v1/jobs/${job_id}/results`);
  const headers = JSON.stringify({ headers: { 'X-API-Key': KEY } });
  const script = (name: string, code: string): Subject => ({
    name,
    command: [process.execPath, person.write(`${name}.mjs`, code)],
    env: person.env,
    cwd: person.project,
  });
  const subjects = [
    script('http', `import { get } from 'node:http'; get(${url}, ${headers}, (reply) => reply.resume());`),
    script('fetch', `await (await fetch(${url}, ${headers})).json();`),
    script(
      'client',
      `import { RecursiveOrchestratorClient } from ${JSON.stringify(join(PACKAGE, 'dist/index.js'))};
       await new RecursiveOrchestratorClient({ apiUrl: '${server.url}', apiKey: '${KEY}' }).getResults('${job_id}');`,
    ),
  ];
  const samples = timeInterleaved(subjects, 2 * ROUNDS);
  report('a process that makes one call with node:http', median(samples.http), 'ms');
  report('the same with fetch', median(samples.fetch), 'ms');
  report('what the client adds to node:http', median(samples.client) - median(samples.http), 'ms', { atMost: 10 });
  report('and in memory', peakMegabytes(subjects[2]) - peakMegabytes(subjects[0]), 'MB', { atMost: 25 });
}

async function latencies(_person: Scratch, server: Served): Promise<void> {
  const [toStart, toNews]: number[][] = [[], []];
  for (let round = 0; round < ROUNDS; round++) {
    const submitted = Date.now();
    // It sleeps so that the caller is already waiting when it ends.
    const job = await server.runJob([{ run: 'date +%s%3N; sleep 0.05; date +%s%3N' }]);
    const heard = Date.now();
    const [started, ended] = job.results.tasks[0].output.split('\n').map(Number);
    toStart.push(started - submitted);
    toNews.push(heard - ended);
  }
  report('from submission to a running in-place worker', median(toStart), 'ms', { atMost: 50 });
  report("from a worker's last command to its waiting caller", median(toNews), 'ms', { atMost: 20 });
}

async function scaling(person: Scratch, server: Served): Promise<void> {
  const perTask = async (count: number): Promise<number> =>
    (await timed(() => server.runJob(Array(count).fill({ run: 'true' }), { budget: { tasks: count } }))) / count;
  await perTask(100);
  const hundred = await perTask(100);
  report('each of 100 trivial tasks', hundred, 'ms');
  report('each of 1,000, with a tenth for noise', await perTask(1000), 'ms', { atMost: hundred * 1.1 });
  const [{ job_id }] = (await person.json('jobs', 'list')).jobs;
  person.write('one.json', [{ run: 'true' }]);
  const commands = [
    ['delegate', REQUEST, '--tasks', 'one.json'],
    ['jobs', 'list'],
    ['jobs', 'show', job_id],
    ['jobs', 'tree', job_id],
    ['jobs', 'logs', job_id],
  ];
  const subjects = commands.map((args) => ({
    name: args[0] === 'jobs' ? `jobs ${args[1]}, on those 1,000` : 'delegate, one trivial task',
    command: [process.execPath, BIN, ...args],
    env: person.env,
    cwd: person.project,
  }));
  for (const [name, samples] of Object.entries(timeInterleaved(subjects, 10))) report(name, median(samples), 'ms');
  report(
    "the coordinator's peak memory",
    Number(/VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${server.pid}/status`, 'utf8'))?.[1]) / 1000,
    'MB',
  );
}

async function stopping(person: Scratch, server: Served, run: string, how: 'cancel' | 'SIGKILL'): Promise<number> {
  const id = await submitFullTree(person, server, run);
  while (workerProcesses(person).filter((line) => line === 'sleep 600').length < 29) await delay(100);
  return timed(async () => {
    await (how === 'cancel' ? server.client.cancelJob(id) : server.stop(how));
    while (workerProcesses(person).length > 0) await delay(5);
  });
}

for (const measure of [clientCost, latencies, scaling]) await withServer(measure);
for (const how of ['cancel', 'SIGKILL'] as const) {
  for (const [workers, run, atMost] of [
    ['obey SIGTERM', 'sleep 600', 250],
    ['ignore it', STUBBORN, 3000],
  ] as const) {
    await withServer(async (person, server) => {
      report(`29 workers that ${workers}, gone after ${how}`, await stopping(person, server, run, how), 'ms', {
        atMost,
      });
    });
  }
}
