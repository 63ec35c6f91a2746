import { resolve } from 'node:path';
import type { Environment } from '../../common/environment';
import { UserError } from '../../common/errors';
import { isRecord } from '../../common/files/json-file';
import type { HostName } from '../../config/hosts';
import type { Settings } from '../../config/schema';
import { MARKER_VARIABLE } from '../../contract/marker';
import { HOOK_ADAPTERS } from '../../hosts/hook-adapters';
import type { Caller, HookEvent } from '../../hosts/shared/types';
import { mayBeSubagent } from './hidden-subagents';
import { HistoryAccess } from './history-access';
import { type Situation, situationOf } from './situation';

export const MAX_PAYLOAD_BYTES = 32 * 1024 * 1024;

/** One run of the registered command. */
export interface HookRequest {
  host: HostName;
  /** The hook's standard input. Oversized input may be cut one byte past `MAX_PAYLOAD_BYTES`. */
  payload: Uint8Array;
  env: Environment;
  /** The hook's working folder, used if the payload names none. */
  cwd: string;
  /** An id for this run. It stays the same when the cold path repeats what the resident process was asked. */
  id: string;
}

/** Who is calling. The policy applies only to the main agent. */
export type Role = 'main agent' | 'subagent' | "job's agent";

/** A parsed request, with everything that its answer depends on. */
export interface HookCall {
  host: HostName;
  event: HookEvent;
  env: Environment;
  /** The caller's folder. */
  cwd: string;
  sessionId: string;
  callId: string;
  role: Role;
  situation: Situation;
  history: HistoryAccess;
}

/** Parses a request, and changes nothing. Returns `undefined` if it needs no answer; throws if it is malformed. */
export function readCall({ host: registered, payload, env, cwd: ownFolder, id }: HookRequest): HookCall | undefined {
  if (env.ORCHESTRATOR_DISABLED === '1' && !env[MARKER_VARIABLE]) return undefined;
  const { host, event } = readPayload(registered, payload, env);
  if (!event) return undefined;
  const cwd = resolve(ownFolder, event.cwd ?? '.');
  const history = new HistoryAccess(env);
  const { sessionId: namedId } = event;
  const session = namedId === undefined ? undefined : history.read((stored) => stored.session(namedId));
  const situation = situationOf(host, event, cwd, env, session?.project);
  const sessionId = namedId ?? `unnamed:${situation.project.root}`;
  const callId = ('callId' in event && event.callId) || id;
  const call = { host, event, env, cwd, sessionId, callId, situation, history };
  const role = roleOf(event, situation.settings, env);
  return { ...call, role: role === 'main agent' && mayBeSubagent(call) ? 'subagent' : role };
}

/** A payload's event, and the host that sent it. Errors never quote the payload, which may hold secrets. */
export function readPayload(
  registered: HostName,
  payload: Uint8Array,
  env: Environment,
): { host: HostName; event?: HookEvent } {
  const fields = decode(payload);
  const host = HOOK_ADAPTERS[registered].actualHost?.(fields, env) ?? registered;
  return { host, event: HOOK_ADAPTERS[host].parse(fields, env) };
}

/** Who is calling, going by the environment, the payload and `rules.worker_agent_types`. */
export function roleOf({ isSubagent, agentType }: Caller, { rules }: Settings, env: Environment): Role {
  if (env.ORCHESTRATOR_ROLE === 'worker') return "job's agent";
  return isSubagent || rules.worker_agent_types.some((type) => type === agentType) ? 'subagent' : 'main agent';
}

function decode(payload: Uint8Array): Record<string, unknown> {
  if (payload.length > MAX_PAYLOAD_BYTES) throw new UserError('the input is over the limit of 32 MiB');
  const text = new TextDecoder().decode(payload);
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
