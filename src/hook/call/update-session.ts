import { NEW_SESSION } from '../../policy/session';
import type { SessionState } from '../../policy/types';
import type { HookCall } from './read-call';

/** Changes the state of a call's session, and starts the session if it is new. */
export function updateSession(
  { host, sessionId: id, situation, history }: HookCall,
  change: (state: SessionState) => SessionState,
): void {
  history.change((stored) => {
    const state = change(stored.session(id)?.state ?? NEW_SESSION);
    stored.saveSession({ id, host, project: situation.project, state, lastSeen: Date.now() });
  });
}
