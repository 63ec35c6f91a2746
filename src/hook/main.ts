// The cold path: one hook call in a process of its own.

import { existsSync, writeSync } from 'node:fs';
import { dirname } from 'node:path';
import { messageOf } from '../common/errors';
import { DEFAULT_HOST, type HostName, isHostName } from '../config/hosts';
import { MARKER_VARIABLE } from '../contract/marker';
import { HOOK_ADAPTERS } from '../hosts/hook-adapters';
import { answerCall, noticeOf } from './call/answer-call';
import { closeHistoryIfLogIsLong } from './call/history-access';
import { type HookCall, type HookRequest, readCall } from './call/read-call';
import { readInput } from './read-input';

/** What the launcher adds, as `--launched ID ADDRESS_FILE`, when no resident process gave it an answer. */
interface Launch {
  id: string;
  /** Where a resident process should publish its address; empty if one is running. */
  addressFile: string;
}

const STDIN = 0;
const STDOUT = 1;
// The launcher passes what it has already read on standard input, and the rest of the host's stream here.
const REST_OF_INPUT = 3;

/** Runs `orchestrator hook` as hosts call it. Returns false for other command lines, which the CLI must parse. */
export function run([, flag = '--host', host = DEFAULT_HOST, ...rest]: string[]): boolean {
  const [launched, id = '', addressFile = ''] = rest;
  const launch = launched === '--launched' ? { id, addressFile } : undefined;
  if (flag !== '--host' || !isHostName(host) || (rest.length > 0 && !launch)) return false;
  void answerOnStdio(host, launch).finally(() => process.exit(0));
  return true;
}

/** Answers the call on standard input. */
export async function answerOnStdio(host: HostName, launch?: Launch): Promise<void> {
  const payload = readInput(launch ? [STDIN, REST_OF_INPUT] : [STDIN]);
  const id = launch?.id ?? `${process.pid}-${Date.now()}`;
  const { reply, call } = await replyTo({ host, payload, env: process.env, cwd: '.', id });
  if (reply) writeSync(STDOUT, `${reply}\n`);
  closeHistoryIfLogIsLong();
  if (launch?.addressFile && wantsResident(launch.addressFile, call)) {
    // Without a resident process, the next call is only slower.
    await (await import('./resident/start')).startResident(launch.addressFile).catch(() => {});
  }
}

/** The hook's output for a request. A fault becomes a notice for the person, and lets the call go ahead. */
export async function replyTo(request: HookRequest): Promise<{ reply: string; call?: HookCall }> {
  try {
    const call = readCall(request);
    return { call, reply: call ? HOOK_ADAPTERS[call.host].reply(await answerCall(call), call.event) : '' };
  } catch (error) {
    const notice = noticeOf([`no decision: ${messageOf(error)}`]);
    return { reply: HOOK_ADAPTERS[request.host].reply({ outcome: 'pass', notice }) };
  }
}

// Never start a resident process inside a job, where it would be ended with the job. In a project that isn't enabled,
// start one only if its folder already exists, so that the hook creates nothing.
function wantsResident(addressFile: string, call?: HookCall): boolean {
  if (call?.role === "job's agent" || process.env[MARKER_VARIABLE]) return false;
  return call?.situation.settings.enabled || existsSync(dirname(addressFile));
}
