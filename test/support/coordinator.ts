// A real coordinator for a scratch person. Benchmarks use it too.
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { type Env, PACKAGE, type Scratch } from './scratch';

/** The built package, as a program imports it. */
export const built: typeof import('../../src') = await import(join(PACKAGE, 'dist/index.js'));

export const KEY = `sk-orch-${'0123456789abcdef'.repeat(2)}`;

export type Served = Awaited<ReturnType<typeof serve>>;

export async function serve(person: Scratch, { args = [], env }: { args?: string[]; env?: Env } = {}) {
  const subprocess = person.cli(['serve', ...args], { env: { ORCHESTRATOR_API_KEY: KEY, ...env } });
  const failed = subprocess.then(({ stderr }) => Promise.reject(new Error(`serve ended: ${stderr}`)));
  const [url] = await Promise.race([once(createInterface({ input: subprocess.stdout }), 'line'), failed]);
  const client = new built.RecursiveOrchestratorClient({ apiUrl: url, apiKey: KEY });

  /** A raw request below /api/v1, which is a POST if it has a body. */
  async function request(path: string, body?: unknown, headers: Record<string, string> = { 'X-API-Key': KEY }) {
    const post = { method: 'POST', body: typeof body === 'string' ? body : JSON.stringify(body) };
    const response = await fetch(`${url}/api/v1${path}`, { headers, ...(body !== undefined && post) });
    return { status: response.status, body: await response.json() };
  }

  async function runJob(tasks: object[], options: object = {}, text = 'the root request') {
    return client.waitForCompletion(await client.submitJob(text, { tasks, ...options }));
  }

  async function stop(signal: NodeJS.Signals = 'SIGTERM') {
    client.close();
    subprocess.kill(signal);
    return subprocess;
  }

  return { url: String(url), client, request, runJob, stop, pid: subprocess.pid };
}

/** The command lines of the processes that this person's jobs have started. It reads /proc. */
export function workerProcesses(person: Scratch): string[] {
  return readdirSync('/proc').flatMap((pid) => {
    try {
      const variables = readFileSync(`/proc/${pid}/environ`, 'utf8').split('\0');
      const isWorker = variables.includes(`HOME=${person.home}`) && variables.includes('ORCHESTRATOR_ROLE=worker');
      return isWorker ? [readFileSync(`/proc/${pid}/cmdline`, 'utf8').replaceAll('\0', ' ').trim()] : [];
    } catch {
      return [];
    }
  });
}

/** Tasks that keep all 29 slots of the six depths busy with `run`. */
export function fullTree(run: string, depth = 0): object[] {
  const own = Array.from({ length: [10, 8, 5, 3, 2, 1][depth] }, () => ({ run }));
  if (depth === 5) return own;
  const spawner = {
    run: `orchestrator delegate "level ${depth + 1} of the tree" --max-workers 10 --tasks $HOME/level${depth + 1}.json --detach && ${run}`,
  };
  return [spawner, ...own.slice(1)];
}

/** Submits `fullTree`, and gives the root's id. */
export function submitFullTree(person: Scratch, { client }: Served, run: string) {
  for (const depth of [1, 2, 3, 4, 5]) person.write(join(person.home, `level${depth}.json`), fullTree(run, depth));
  return client.submitJob('a tree of 29 workers', { tasks: fullTree(run), max_workers: 10, max_recursion_depth: 5 });
}
