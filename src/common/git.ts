import type { Environment } from './environment';
import { runProgram } from './run-program';

/** Git's variables that only say how to run or connect. Others can point at a repository or change git's output. */
const HARMLESS = /^GIT_(CONFIG_(GLOBAL|SYSTEM|NOSYSTEM|COUNT|KEY_|VALUE_)|EXEC_PATH|CEILING_|SSH|SSL_|ASKPASS|LFS_)/;

/** The environment for our own git commands, in which git finds the repository from its working folder alone. */
export function withoutRepositoryVariables(env: Environment): Environment {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !name.startsWith('GIT_') || HARMLESS.test(name)));
}

/** The files among `names` that git ignores in `folder`. */
export function ignoredAmong(folder: string, names: string[]): string[] {
  if (names.length === 0) return [];
  const options = { cwd: folder, input: `${names.join('\0')}\0`, env: withoutRepositoryVariables(process.env) };
  const { stdout } = runProgram('git', ['check-ignore', '-z', '--stdin'], options);
  return (stdout ?? '').split('\0').slice(0, -1);
}
