import type { Environment } from './environment';
import { runProgram } from './run-program';

/** Git's variables that say how to run or to connect. The others can name a repository or change its output. */
const HARMLESS = /^GIT_(CONFIG_(GLOBAL|SYSTEM|NOSYSTEM|COUNT|KEY_|VALUE_)|EXEC_PATH|CEILING_|SSH|SSL_|ASKPASS|LFS_)/;

/** An environment for our own calls, in which git finds its repository from the folder that it runs in. */
export function withoutRepositoryVariables(env: Environment): Environment {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !name.startsWith('GIT_') || HARMLESS.test(name)));
}

/** Those of a folder's files that git ignores. */
export function ignoredAmong(folder: string, names: string[]): string[] {
  if (names.length === 0) return [];
  const options = { cwd: folder, input: `${names.join('\0')}\0`, env: withoutRepositoryVariables(process.env) };
  const { stdout } = runProgram('git', ['check-ignore', '-z', '--stdin'], options);
  return (stdout ?? '').split('\0').slice(0, -1);
}
