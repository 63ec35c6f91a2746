import type { HostName } from '../../config/hosts';
import type { Settings } from '../../config/schema';
import { HOOK_ADAPTERS } from '../../hosts/hook-adapters';
import type { Answer } from '../../hosts/shared/types';
import type { ToolCall } from '../../policy/types';
import type { HookCall } from './read-call';
import { updateSession } from './update-session';

// For a host whose subagents' calls look like the main agent's, and whose model hears advice only after a call.

/** The settings that hold on a host. Where a call may be a worker's, only a session that delegates to jobs is held. */
export function settingsOn(host: HostName, settings: Settings): Settings {
  const onlyAdvises = HOOK_ADAPTERS[host].hidesSubagents && settings.delegation.route !== 'jobs';
  return onlyAdvises ? { ...settings, level: 'guidance' } : settings;
}

/** Whether a call may be a subagent's, because one is at work. Without the history, nothing says that none is. */
export function maybeSubagent({ host, event, sessionId, situation, history }: Omit<HookCall, 'role'>): boolean {
  if (!HOOK_ADAPTERS[host].hidesSubagents || !situation.settings.enabled || event.type !== 'tool-call') return false;
  // Such a host's subagents cannot delegate.
  if (event.call.action.type === 'delegate') return false;
  return history.change((stored) => stored.session(sessionId)?.state.runningSubagents ?? 0) !== 0;
}

/** Notes a subagent that starts, and keeps advice until the call is done. */
export function beforeCall(call: HookCall, { action }: ToolCall, answer: Answer): Answer {
  const startsSubagent = action.type === 'delegate';
  if (answer.outcome === 'deny' || !(startsSubagent || answer.message)) return answer;
  updateSession(call, (state) => ({
    ...state,
    runningSubagents: (state.runningSubagents ?? 0) + Number(startsSubagent),
    heldAdvice: answer.message ?? state.heldAdvice,
  }));
  return { ...answer, message: undefined };
}

/** Notes a subagent that has ended. Once none is left, it gives the main agent the advice that was kept. */
export function afterCall(call: HookCall, { action }: ToolCall): Answer {
  let message: string | undefined;
  updateSession(call, (state) => {
    const runningSubagents = Math.max(0, (state.runningSubagents ?? 0) - Number(action.type === 'delegate'));
    if (runningSubagents === 0) message = state.heldAdvice;
    return { ...state, runningSubagents, heldAdvice: runningSubagents === 0 ? undefined : state.heldAdvice };
  });
  return { outcome: 'pass', message };
}
