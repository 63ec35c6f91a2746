import type { HostName } from '../../config/hosts';
import type { Settings } from '../../config/schema';
import { HOOK_ADAPTERS } from '../../hosts/hook-adapters';
import type { Answer } from '../../hosts/shared/types';
import { NEW_SESSION } from '../../policy/session';
import type { SessionState } from '../../policy/types';
import type { HistoryAccess } from './history-access';
import type { PendingCall } from './judge-call';

// For a host whose subagents' calls look like the main agent's, and whose model hears advice only after a call.

/** The settings that hold on a host. Where a call may be a worker's, only a session that delegates to jobs is held. */
export function settingsOn(host: HostName, settings: Settings): Settings {
  const onlyAdvises = HOOK_ADAPTERS[host].hidesSubagents && settings.delegation.route !== 'jobs';
  return onlyAdvises ? { ...settings, level: 'guidance' } : settings;
}

/** Whether one of the host's own subagents may be at work. Without the history, nothing says that none is. */
export function maybeSubagent({ sessionId }: PendingCall, access: HistoryAccess): boolean {
  const running = access.change((history) => history.session(sessionId)?.state.runningSubagents ?? 0);
  return running !== 0;
}

/** Notes a subagent that starts, and keeps advice until the call is done. */
export function beforeCall(pending: PendingCall, answer: Answer, access: HistoryAccess): Answer {
  const startsSubagent = pending.call.action.type === 'delegate';
  if (answer.outcome === 'deny' || !(startsSubagent || answer.message)) return answer;
  update(pending, access, ({ runningSubagents = 0, heldAdvice }) => ({
    runningSubagents: runningSubagents + Number(startsSubagent),
    heldAdvice: answer.message ?? heldAdvice,
  }));
  return { ...answer, message: undefined };
}

/** Notes a subagent that has ended, and gives the advice that was kept. */
export function afterCall(pending: PendingCall, access: HistoryAccess): Answer {
  const endsSubagent = pending.call.action.type === 'delegate';
  let message: string | undefined;
  update(pending, access, ({ runningSubagents = 0, heldAdvice }) => {
    const left = Math.max(0, runningSubagents - Number(endsSubagent));
    // It is for the main agent.
    if (left === 0) message = heldAdvice;
    return { runningSubagents: left, heldAdvice: left === 0 ? undefined : heldAdvice };
  });
  return { outcome: 'pass', message };
}

function update(
  { host, sessionId: id, situation }: PendingCall,
  access: HistoryAccess,
  change: (state: SessionState) => Partial<SessionState>,
): void {
  access.change((history) => {
    const before = history.session(id)?.state ?? NEW_SESSION;
    history.saveSession({
      id,
      host,
      project: situation.project,
      state: { ...before, ...change(before) },
      lastSeen: Date.now(),
    });
  });
}
