import type { SpawnSyncOptions, SpawnSyncReturns } from 'node:child_process';

/** Runs a program and waits. `node:child_process` is loaded late, since it would slow a cold hook call by a tenth. */
export function runProgram(program: string, args: string[], options: SpawnSyncOptions): SpawnSyncReturns<string> {
  return process.getBuiltinModule('node:child_process').spawnSync(program, args, { ...options, encoding: 'utf8' });
}
