import { execa, type Result } from 'execa';
import type { Environment } from '../../common/environment';

const TIMEOUT_MS = 20_000;

type BriefRun = Pick<Result, 'exitCode' | 'failed' | 'timedOut' | 'code' | 'shortMessage'> &
  Record<'stdout' | 'stderr', string>;

/** Runs a program that should answer quickly. A failure is returned, not thrown. */
export async function runBriefly(
  program: string,
  args: string[],
  options: { cwd: string; env: Environment; input: string; shell?: boolean },
): Promise<BriefRun> {
  const subprocess = execa(program, args, { ...options, extendEnv: false, reject: false });
  let timedOut = false;
  // A child of the program may hold its output open, and execa's own timeout would wait for that.
  const timer = setTimeout(() => {
    timedOut = true;
    subprocess.kill('SIGKILL');
    subprocess.stdout.destroy();
    subprocess.stderr.destroy();
  }, TIMEOUT_MS);
  const result = await subprocess;
  clearTimeout(timer);
  return { ...result, timedOut };
}
