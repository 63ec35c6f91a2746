import type { Environment } from '../../common/environment';
import { codeOf, messageOf } from '../../common/errors';
import { EXECUTABLE } from '../../common/files/package-root';
import { isInside, realPath } from '../../common/files/paths';
import { runProgram } from '../../common/run-program';
import { oneLine } from '../../common/text/plain';
import { HOOK_ADAPTERS } from '../../hosts/hook-adapters';
import type { Answer } from '../../hosts/shared/types';
import { KEEP_NATIVE, routedMessage } from '../../policy/messages';
import type { Handover } from '../../policy/types';
import type { HookCall } from './read-call';

const MAX_CAUSE = 300;
// Shorter than the time that a host waits for the hook.
const SUBMIT_TIMEOUT_MS = 25_000;

/** The work in a main agent's delegation call, if it is to become a job. */
export function handoverOf({ host, event, env, role, situation }: HookCall): Handover | undefined {
  if (event.type !== 'tool-call' || role !== 'main agent') return undefined;
  const { call, input } = event;
  const { settings, project, places, acceptsEdits } = situation;
  const handover = call.action.type === 'delegate' ? call.action.handover : undefined;
  if (settings.delegation.route !== 'jobs' || !handover || handover.request.includes(KEEP_NATIVE)) return undefined;
  // The hook runs before the host checks its own rules, so a call that they restrict must not become a job.
  if (HOOK_ADAPTERS[host].isRestricted?.(call, project, env, input)) return undefined;
  // Outside git a job edits the person's folder directly, which the host might have asked about first.
  const hasWorkspaces = places.isInRepository(project.checkout);
  return hasWorkspaces || acceptsEdits || handover.isReadOnly ? handover : undefined;
}

/** Submits a job in place of the call, and denies the call. If that fails, the call passes with a warning. */
export function routeToJob(call: HookCall, handover: Handover): Answer {
  const { host, env, cwd: callerCwd, sessionId, callId, situation } = call;
  const { checkout } = situation.project;
  const agent = situation.settings.worker.agent ?? host;
  const args = [
    `--session=${sessionId}`,
    `--agent=${agent}`,
    ...(handover.model && agent === host ? [`--model=${handover.model}`] : []),
    `--idempotency-key=${encodeURIComponent(`${sessionId}:${callId}`)}`,
    ...(handover.isReadOnly ? ['--read-only'] : []),
  ];
  const cwd = isInside(realPath(callerCwd), checkout) ? callerCwd : checkout;
  try {
    return { outcome: 'deny', message: routedMessage(submitDetached(handover.request, args, cwd, env)) };
  } catch (error) {
    const message = `No job could be submitted (${oneLine(messageOf(error), MAX_CAUSE)}), so the call runs as usual.`;
    return { outcome: 'warn', message, notice: `orchestrator: ${message}` };
  }
}

/** Runs `orchestrator delegate --detach`, and returns the job's id. */
function submitDetached(request: string, args: string[], cwd: string, env: Environment): string {
  const command = [EXECUTABLE, 'delegate', '-', '--detach', '--json', ...args];
  const options = { cwd, env, input: request, timeout: SUBMIT_TIMEOUT_MS };
  const { status, error, stdout, stderr } = runProgram(process.execPath, command, options);
  if (status !== 0)
    throw new Error(codeOf(error) === 'ETIMEDOUT' ? 'it took too long' : stderr.trim().split('\n').at(-1));
  return JSON.parse(stdout).job_id;
}
