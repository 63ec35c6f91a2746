import type { Environment } from '../../common/environment';
import type { Project } from '../../config/project';
import { afterDelegation } from '../../policy/session';
import { type CallRecord, withExistingHistory } from './history';

// No violation counts for longer than a day.
const MAX_WAIT_MS = 24 * 60 * 60 * 1000;

const APPROVED: Omit<CallRecord, 'session_id' | 'at' | 'summary'> = {
  call_id: null,
  tool: 'orchestrator',
  class: 'allowed',
  kind: null,
  reason: 'was approved, and started a job',
  outcome: 'pass',
  violation: null,
  count: 0,
  is_counted: 0,
  opened_breaker: 0,
  is_delegation: 1,
  is_unknown: 0,
  allow_rule: null,
  message: null,
};

/**
 * Records the delegation that the person was last asked to approve in a project. The hook never learns their answer, so
 * `delegate` calls this once it has started the job.
 */
export function countApprovedDelegation(project: Project, env: Environment): void {
  withExistingHistory(env, (history) =>
    history.transaction(() => {
      const now = Date.now();
      const session = history
        .sessionsOf(project, { since: now - MAX_WAIT_MS })
        .find(({ state }) => state.askedDelegation);
      if (!session?.state.askedDelegation) return;
      history.saveSession({ ...session, state: afterDelegation(session.state), lastSeen: now });
      history.record({ ...APPROVED, session_id: session.id, at: now, summary: session.state.askedDelegation });
    }),
  );
}
