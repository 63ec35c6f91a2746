import { readFileSync, rmSync, statSync } from 'node:fs';
import { isHostName } from '../../config/hosts';
import { MAX_PAYLOAD_BYTES, runHook } from '../call/run-hook';
import type { Call } from './protocol';

/** The hook's reply to a launcher's call; `undefined` for one that must take the cold path. */
export async function answerCall({ host, id, cwd, inputFile, payload, env }: Call): Promise<string | undefined> {
  if (!isHostName(host)) return undefined;
  try {
    const input = inputFile ? takeInput(inputFile) : payload;
    // For relative paths in the caller's variables. The hook has read its files by the time it first waits.
    process.chdir(cwd);
    return input && runHook({ host, payload: input, env, cwd, id, isResident: true });
  } catch {
    return undefined;
  } finally {
    process.chdir('/');
  }
}

// The launcher has the file open, and can still read it for the cold path.
function takeInput(file: string): Buffer | undefined {
  const input = statSync(file).size <= MAX_PAYLOAD_BYTES ? readFileSync(file) : undefined;
  rmSync(file);
  return input;
}
