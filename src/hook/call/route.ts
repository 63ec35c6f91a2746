import type { Environment } from '../../common/environment';
import { messageOf } from '../../common/errors';
import { requireBundle } from '../../common/files/package-root';
import { isInside, realPath } from '../../common/files/paths';
import { oneLine } from '../../common/text/plain';
import { HOOK_ADAPTERS } from '../../hosts/hook-adapters';
import type { Answer } from '../../hosts/shared/types';
import { KEEP_NATIVE, routedMessage } from '../../policy/messages';
import type { Handover } from '../../policy/types';
import type { PendingCall } from './judge-call';

const MAX_CAUSE = 300;

/** The work in a main agent's delegation call, if it is to become a job. */
export function handoverOf({ host, call, input, situation }: PendingCall, env: Environment): Handover | undefined {
  const { settings, project, places, acceptsEdits } = situation;
  const handover = call.action.type === 'delegate' ? call.action.handover : undefined;
  if (settings.delegation.route !== 'jobs' || !handover || handover.request.includes(KEEP_NATIVE)) return undefined;
  // The hook runs before the host's own rules, and must not get round them.
  if (HOOK_ADAPTERS[host].isRestricted?.(call, project, env, input)) return undefined;
  // Without git a job edits the folder itself, where the host would have asked first.
  const hasWorkspaces = places.isInRepository(project.checkout);
  return hasWorkspaces || acceptsEdits || handover.isReadOnly ? handover : undefined;
}

/** Submits a job in place of the call, and denies the call. If that fails, the call passes with a warning. */
export async function routeToJob(
  pending: PendingCall,
  handover: Handover,
  callerCwd: string,
  env: Environment,
): Promise<Answer> {
  const { host, sessionId, callId, situation } = pending;
  const { checkout } = situation.project;
  const agent = situation.settings.worker.agent ?? host;
  const args = [
    `--session=${sessionId}`,
    `--agent=${agent}`,
    ...(handover.model && agent === host ? [`--model=${handover.model}`] : []),
    ...(callId ? [`--idempotency-key=${encodeURIComponent(`${sessionId}:${callId}`)}`] : []),
    ...(handover.isReadOnly ? ['--read-only'] : []),
  ];
  const cwd = isInside(realPath(callerCwd), checkout) ? callerCwd : checkout;
  try {
    const { submitDetached } = requireBundle<typeof import('./submit-detached')>('submit-detached.cjs');
    return { outcome: 'deny', message: routedMessage(await submitDetached(handover.request, args, cwd, env)) };
  } catch (error) {
    const message = `No job could be submitted (${oneLine(messageOf(error), MAX_CAUSE)}), so the call runs as usual.`;
    return { outcome: 'warn', message, notice: `orchestrator: ${message}` };
  }
}
