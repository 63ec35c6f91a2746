import { spawnSync } from 'node:child_process';

export interface Subject {
  name: string;
  command: string[];
  input?: () => string;
  env: Record<string, string | undefined>;
  cwd: string;
}

export function percentile(samples: number[], fraction: number): number {
  const sorted = samples.toSorted((a, b) => a - b);
  return sorted[Math.min(sorted.length - 1, Math.floor(sorted.length * fraction))] ?? Number.NaN;
}

export const median = (samples: number[]): number => percentile(samples, 0.5);

/** Times whole processes in turns, so that the machine's drift hits all alike. Gives milliseconds by name. */
export function timeInterleaved(subjects: Subject[], rounds: number): Record<string, number[]> {
  const samples = Object.fromEntries(subjects.map(({ name }): [string, number[]] => [name, []]));
  const warmUpRounds = 3;
  for (let round = -warmUpRounds; round < rounds; round++) {
    for (const { name, command, input, env, cwd } of subjects) {
      const options = { input: input?.() ?? '', env, cwd, maxBuffer: Number.POSITIVE_INFINITY };
      const started = performance.now();
      const { status, stderr } = spawnSync(command[0], command.slice(1), options);
      if (round >= 0) samples[name].push(performance.now() - started);
      if (status !== 0) throw new Error(`${name} exited ${status}: ${stderr}`);
    }
  }
  return samples;
}

/** A process's peak resident memory in MB, from time(1). */
export function peakMegabytes({ command, input, env, cwd }: Subject): number {
  const isMac = process.platform === 'darwin';
  const { stderr } = spawnSync('/usr/bin/time', [isMac ? '-l' : '-v', ...command], {
    input: input?.() ?? '',
    env,
    cwd,
  });
  const [line = ''] = /.*maximum resident set size.*/i.exec(String(stderr)) ?? [];
  return Number(/\d+/.exec(line)?.[0]) / (isMac ? 1e6 : 1e3);
}

export async function timed(work: () => unknown): Promise<number> {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

/** Prints a figure, and whether it keeps its limit. */
export function report(
  label: string,
  value: number,
  unit: string,
  limit?: { atMost?: number; atLeast?: number },
): void {
  const { atMost = Number.POSITIVE_INFINITY, atLeast = Number.NEGATIVE_INFINITY } = limit ?? {};
  const isMet = value <= atMost && value >= atLeast;
  const bound = limit?.atMost === undefined ? `at least ${atLeast}` : `at most ${Number(atMost.toFixed(2))}`;
  const verdict = limit ? `  ${isMet ? 'ok' : 'MISSED'} (${bound})` : '';
  console.log(`  ${label.padEnd(64)}${value.toFixed(2).padStart(9)} ${unit.padEnd(2)}${verdict}`);
  if (!isMet) process.exitCode = 1;
}
