import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { runProgram } from '../../../common/run-program';

export type FileTest = (file: string) => boolean;

/**
 * Makes a test for whether a file exists and git doesn't track it. An untracked file is the person's own, while a
 * tracked file may have come with a clone. Answers are cached, because asking git blocks the coordinator.
 */
export function untrackedTest(): FileTest {
  const known = new Map<string, boolean>();
  const askGit: FileTest = (file) =>
    runProgram('git', ['ls-files', '--error-unmatch', file], { cwd: dirname(file) }).status !== 0;
  return (file) => {
    const isUntracked = known.get(file) ?? (existsSync(file) && askGit(file));
    known.set(file, isUntracked);
    return isUntracked;
  };
}
