import type { SpawnSyncOptions, SpawnSyncReturns } from 'node:child_process';

/** Runs a program to its end. `node:child_process` is loaded only now, since it would add a tenth to a cold hook call. */
export function runProgram(program: string, args: string[], options: SpawnSyncOptions): SpawnSyncReturns<string> {
  return process.getBuiltinModule('node:child_process').spawnSync(program, args, { ...options, encoding: 'utf8' });
}
