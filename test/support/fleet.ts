// A real Redis and real worker processes, on loopback. Benchmarks use them too.
import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { execa } from 'execa';
import { KEY } from './coordinator';
import type { Env, Scratch } from './scratch';

/** With characters that a URL must encode. */
export const PASSWORD = 'pass/word@of-redis';

/** A port that was free a moment ago. */
export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

/** Collects a process's lines, and gives them once one matches. */
function linesUntil(subprocess: Promise<{ stdout: unknown; stderr: unknown }> & { stdout: Readable }, ready: RegExp) {
  const lines: string[] = [];
  return new Promise<string[]>((resolve, reject) => {
    createInterface({ input: subprocess.stdout }).on('line', (line) => {
      lines.push(line);
      if (ready.test(line)) resolve(lines);
    });
    void subprocess.then(({ stdout, stderr }) => reject(new Error(`it ended: ${stdout}\n${stderr}`)));
  });
}

/** A Redis that keeps nothing on disk. */
export async function startRedis(person: Scratch, wantedPort?: number, more = '') {
  const port = wantedPort ?? (await freePort());
  const settings = `bind 127.0.0.1\nport ${port}\nsave ""\nrequirepass ${PASSWORD}\n${more}`;
  const subprocess = execa('redis-server', ['-'], { cwd: person.folder, input: settings, reject: false });
  await linesUntil(subprocess, /Ready to accept/);
  async function stop() {
    subprocess.kill('SIGKILL');
    await subprocess;
  }
  return { url: `redis://:${encodeURIComponent(PASSWORD)}@127.0.0.1:${port}`, port, stop };
}

export type WorkerOptions = { args?: string[]; env?: Env };

/** Runs `orchestrator worker` as a person, until it is ready. */
export async function startWorker(person: Scratch, queue: string, api: string, { args = [], env }: WorkerOptions = {}) {
  const subprocess = person.cli(['worker', '--api', api, ...args], {
    cwd: person.home,
    env: { ORCHESTRATOR_API_KEY: KEY, ORCHESTRATOR_QUEUE_URL: queue, ...env },
  });
  const lines = await linesUntil(subprocess, /^ready/);
  const signal = (name: NodeJS.Signals) => void subprocess.kill(name);
  /** Ends it whatever state it is in. */
  async function stop() {
    for (const name of ['SIGCONT', 'SIGTERM', 'SIGINT'] as const) signal(name);
    const timer = setTimeout(signal, 5000, 'SIGKILL');
    await subprocess;
    clearTimeout(timer);
  }
  return { lines, signal, stop, ended: subprocess.then((result) => result), pid: subprocess.pid };
}
