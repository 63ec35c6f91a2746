import { readFileSync, rmSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Environment } from '../../common/environment';
import { isHostName } from '../../config/hosts';
import { HOOK_ADAPTERS } from '../../hosts/hook-adapters';
import { answerCall } from '../call/answer-call';
import { type HookCall, MAX_PAYLOAD_BYTES, readCall } from '../call/read-call';
import { handoverOf } from '../call/route';
import type { Call } from './protocol';

const MAX_QUICK_COMMAND = 64 * 1024;
const NAMES_A_PATH = /^(?:HOME|TMPDIR|TEMP)$|_(?:HOME|DIR|TMPDIR|FILE)$/;

/**
 * The hook's reply to a launcher, or `undefined` to send the launcher to the cold path. Any fault does that too, since
 * it may not happen there: this process has only part of the caller's environment, and waits only briefly for a lock.
 */
export async function answerLauncher({ host, id, cwd, inputFile, payload, env }: Call): Promise<string | undefined> {
  try {
    const input = inputFile ? takeInput(inputFile) : payload;
    if (!input || !isHostName(host)) return undefined;
    const call = readCall({ host, payload: input, env: withAbsolutePaths(env, cwd), cwd, id });
    if (!call) return '';
    if (call.history.fault || isSlow(call)) return undefined;
    const answer = await answerCall(call);
    return answer.isAfterFault || call.history.fault ? undefined : HOOK_ADAPTERS[call.host].reply(answer, call.event);
  } catch {
    return undefined;
  }
}

/** Whether a call would keep other callers waiting, to parse a very long command or to submit a job. */
function isSlow(call: HookCall): boolean {
  const action = call.event.type === 'tool-call' ? call.event.call.action : undefined;
  return action?.type === 'shell' ? action.command.length > MAX_QUICK_COMMAND : handoverOf(call) !== undefined;
}

// A relative path in one of the caller's variables is relative to the caller's folder, not to this process's.
function withAbsolutePaths(env: Environment, cwd: string): Environment {
  return Object.fromEntries(
    Object.entries(env).map(([name, value]) => [name, value && NAMES_A_PATH.test(name) ? resolve(cwd, value) : value]),
  );
}

// Reads and deletes the file. The launcher keeps it open, and so can still read it for the cold path.
function takeInput(file: string): Buffer | undefined {
  const input = statSync(file).size <= MAX_PAYLOAD_BYTES ? readFileSync(file) : undefined;
  rmSync(file);
  return input;
}
