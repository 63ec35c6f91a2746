import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { quote, join as shellJoin } from 'shlex';

const WARM_UP_ROUNDS = 3;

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

/**
 * Times whole processes in turns, so that the machine's drift hits all alike, and gives milliseconds by name. Bash 5
 * starts them: Node takes longer to start a process than the hook takes to run. All get the first one's environment.
 */
export function timeInterleaved(subjects: Subject[], rounds: number): Record<string, number[]> {
  const folder = mkdtempSync(join(tmpdir(), 'bench-'));
  const inputFiles = new Map<string, string>();
  const lineFor = ({ command, input, cwd }: Subject): string => {
    const text = input?.() ?? '';
    const file = inputFiles.get(text) ?? join(folder, String(inputFiles.size));
    if (!inputFiles.has(text)) writeFileSync(file, text);
    inputFiles.set(text, file);
    return `cd ${quote(cwd)}; a=$EPOCHREALTIME; ${shellJoin(command)} <${quote(file)} >/dev/null; echo "$a $EPOCHREALTIME"`;
  };
  try {
    const turns = Array.from({ length: WARM_UP_ROUNDS + rounds }, () => subjects.map(lineFor)).flat();
    writeFileSync(join(folder, 'script'), turns.join('\n'));
    const output = execFileSync('bash', ['-eu', join(folder, 'script')], {
      env: subjects[0].env,
      encoding: 'utf8',
      stdio: 'pipe',
    });
    const times = output
      .trim()
      .split('\n')
      .slice(WARM_UP_ROUNDS * subjects.length)
      .map(millisecondsBetween);
    return Object.fromEntries(
      subjects.map(({ name }, own) => [name, times.filter((_, turn) => turn % subjects.length === own)]),
    );
  } finally {
    rmSync(folder, { recursive: true });
  }
}

function millisecondsBetween(line: string): number {
  const [start, end] = line.split(' ').map(Number);
  return (end - start) * 1000;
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
