import type { HostName } from '../../config/hosts';
import type { Settings } from '../../config/schema';
import { HOOK_ADAPTERS } from '../../hosts/hook-adapters';
import type { Answer } from '../../hosts/shared/types';
import type { ToolCall } from '../../policy/types';
import type { HookCall } from './read-call';
import { updateSession } from './update-session';

// Support for a host, such as Gemini, whose subagents' calls look like the main agent's, and whose model can be given
// advice only after a call.

/** The settings on a host. If it hides its subagents, the hook only advises, unless delegation goes to jobs. */
export function settingsOn(host: HostName, settings: Settings): Settings {
  const onlyAdvises = HOOK_ADAPTERS[host].hidesSubagents && settings.delegation.route !== 'jobs';
  return onlyAdvises ? { ...settings, level: 'guidance' } : settings;
}

/** Whether a call may be a subagent's, because a subagent is running. True also if the history cannot be read. */
export function mayBeSubagent({ host, event, sessionId, situation, history }: Omit<HookCall, 'role'>): boolean {
  if (!HOOK_ADAPTERS[host].hidesSubagents || !situation.settings.enabled || event.type !== 'tool-call') return false;
  // Such a host's subagents cannot delegate.
  if (event.call.action.type === 'delegate') return false;
  return history.change((stored) => stored.session(sessionId)?.state.runningSubagents ?? 0) !== 0;
}

/** Counts a subagent that is starting, and saves the answer's advice for `afterCall`. */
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

/** Counts a subagent that has ended. Once no subagent is running, gives the main agent the saved advice. */
export function afterCall(call: HookCall, { action }: ToolCall): Answer {
  let message: string | undefined;
  updateSession(call, (state) => {
    const runningSubagents = Math.max(0, (state.runningSubagents ?? 0) - Number(action.type === 'delegate'));
    if (runningSubagents === 0) message = state.heldAdvice;
    return { ...state, runningSubagents, heldAdvice: runningSubagents === 0 ? undefined : state.heldAdvice };
  });
  return { outcome: 'pass', message };
}
