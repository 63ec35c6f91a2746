import { resolve } from 'node:path';
import type { Environment } from '../../common/environment';
import { messageOf, UserError } from '../../common/errors';
import { isRecord } from '../../common/files/json-file';
import { oneLine } from '../../common/text/plain';
import type { HostName } from '../../config/hosts';
import { MARKER_VARIABLE } from '../../contract/marker';
import { HOOK_ADAPTERS } from '../../hosts/hook-adapters';
import type { Answer, HookEvent } from '../../hosts/shared/types';
import { briefing } from '../../policy/messages';
import { NEW_SESSION, startTurn } from '../../policy/session';
import { ColdPathNeeded, keepResidentQuick } from './cold-path';
import { afterCall, beforeCall, maybeSubagent } from './hidden-subagents';
import { HistoryAccess } from './history-access';
import { judgeMainCall, judgeWorkerCall, type PendingCall } from './judge-call';
import { markMetered } from './metered';
import { handoverOf, routeToJob } from './route';
import { isJobWorker, isWorker, type Situation, situationOf } from './situation';

export const MAX_PAYLOAD_BYTES = 32 * 1024 * 1024;
const MAX_NOTICE = 1000;
const PASS: Answer = { outcome: 'pass' };

export interface HookRequest {
  host: HostName;
  /** The host's standard input. A reader may stop one byte past the limit. */
  payload: Uint8Array;
  env: Environment;
  /** The hook's own folder, for a payload that names none. */
  cwd: string;
  /** Names this one run of the registered command. It is the same when the cold path repeats a resident's call. */
  id?: string;
  /** Set by the resident process: `env` is only a part of the caller's, and other callers are waiting. */
  isResident?: boolean;
  /** Called when the call turns out to be from an enabled project. */
  onEnabled?: (event: HookEvent) => void;
}

/**
 * The whole hook: from a payload and an environment to standard output. It never throws. Only the resident process
 * can get `undefined`, which means "take the cold path": see `ColdPathNeeded`.
 */
export function runHook(request: HookRequest & { isResident?: false }): Promise<string>;
export function runHook(request: HookRequest): Promise<string | undefined>;
export async function runHook(request: HookRequest): Promise<string | undefined> {
  const { payload, env } = request;
  if (env.ORCHESTRATOR_DISABLED === '1' && !env[MARKER_VARIABLE]) return '';
  let adapter = HOOK_ADAPTERS[request.host];
  try {
    const raw = decodePayload(payload);
    const host = adapter.guestOf?.(raw, env) ?? request.host;
    adapter = HOOK_ADAPTERS[host];
    const event = adapter.parse(raw, env);
    if (!event) return '';
    // In a job, every call draws on the run's budget first. Elsewhere nothing waits before the settings are read: the
    // resident process is in the caller's folder only until then.
    const isMetered = event.type === 'tool-call' && env[MARKER_VARIABLE];
    const denial = isMetered ? await budgetDenial(event.callId ?? request.id ?? '', request) : undefined;
    return adapter.reply(denial ?? (await answerEvent(event, { ...request, host })), event);
  } catch (error) {
    // A fault may be the resident's alone, so the cold path has the last word.
    if (request.isResident) return undefined;
    return adapter.reply({ outcome: 'pass', notice: noticeOf([`no decision: ${messageOf(error)}`]) });
  }
}

/** A payload's JSON object. Throws with the cause, never with the payload's text. */
export function decodePayload(payload: Uint8Array): Record<string, unknown> {
  if (payload.length > MAX_PAYLOAD_BYTES) throw new UserError('the input is over the limit of 32 MiB');
  const text = Buffer.from(payload.buffer, payload.byteOffset, payload.length)
    .toString()
    .replace(/^\ufeff/, '');
  if (!/\S/.test(text)) throw new UserError('the input is empty');
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    throw new UserError('the input is not valid JSON');
  }
  if (!isRecord(value)) throw new UserError('the input is not a JSON object');
  return value;
}

async function budgetDenial(callId: string, { env, isResident }: HookRequest): Promise<Answer | undefined> {
  markMetered(env);
  return (await import('./tool-budget')).spendToolCall(callId, env, isResident);
}

async function answerEvent(event: HookEvent, request: HookRequest): Promise<Answer> {
  const { host, env } = request;
  const isShellCall = event.type === 'tool-call' && event.call.action.type === 'shell';
  if ((event.isSubagent || isJobWorker(env)) && !isShellCall) return PASS;
  if (request.isResident) keepResidentQuick(event);

  const access = new HistoryAccess(env, request.isResident);
  const { sessionId } = event;
  const session = sessionId === undefined ? undefined : access.read((history) => history.session(sessionId));
  const situation = situationOf(host, event, resolve(request.cwd, event.cwd ?? '.'), env, session?.project);
  // A job's worker runs outside any enabled project, and still mustn't change the person's settings.
  if (!situation.settings.enabled && !isJobWorker(env)) return { ...PASS, notice: noticeOf(situation.problems) };
  if (situation.settings.enabled) request.onEnabled?.(event);

  const answer = await answerInProject(event, request, situation, access);
  if (isWorker(event, situation.settings, env)) return answer;
  return {
    ...answer,
    notice: noticeOf([...situation.problems, ...(access.fault ? [access.fault] : [])]) ?? answer.notice,
  };
}

async function answerInProject(
  event: HookEvent,
  request: HookRequest,
  situation: Situation,
  access: HistoryAccess,
): Promise<Answer> {
  const { host, env, id } = request;
  const { project, settings } = situation;
  const sessionId = event.sessionId ?? `unnamed:${project.root}`;
  const forWorker = isWorker(event, settings, env);
  if (event.type === 'tool-call') {
    const pending = { host, sessionId, callId: event.callId ?? id, call: event.call, input: event.input, situation };
    if (forWorker) return judgeWorkerCall(pending, isJobWorker(env));
    return answerMainCall(pending, resolve(request.cwd, event.cwd ?? '.'), request, access);
  }
  if (forWorker) return PASS;
  if (event.type === 'tool-done') return afterCall({ host, sessionId, call: event.call, situation }, access);
  access.change((history) => {
    const now = Date.now();
    const before = history.session(sessionId)?.state ?? NEW_SESSION;
    const state = event.type === 'prompt' ? startTurn(before, event.typedSkill) : before;
    history.saveSession({ id: sessionId, host, project, state, lastSeen: now });
    if (event.type === 'session-start') history.prune(now);
  });
  return event.type === 'prompt' ? PASS : { ...PASS, message: briefing(situation, HOOK_ADAPTERS[host].suggest) };
}

async function answerMainCall(
  pending: PendingCall,
  cwd: string,
  { env, isResident }: HookRequest,
  access: HistoryAccess,
): Promise<Answer> {
  const { hidesSubagents } = HOOK_ADAPTERS[pending.host];
  // Such a host's subagents cannot delegate.
  if (hidesSubagents && pending.call.action.type !== 'delegate' && maybeSubagent(pending, access)) {
    return judgeWorkerCall(pending, false);
  }
  const handover = handoverOf(pending, env);
  if (handover && isResident) throw new ColdPathNeeded();
  const judged = judgeMainCall(pending, access);
  const answer = handover && judged.outcome === 'pass' ? await routeToJob(pending, handover, cwd, env) : judged;
  return hidesSubagents ? beforeCall(pending, answer, access) : answer;
}

function noticeOf(problems: string[]): string | undefined {
  return problems.length > 0 ? oneLine(`orchestrator: ${problems.join('. ')}.`, MAX_NOTICE) : undefined;
}
