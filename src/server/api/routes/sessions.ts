import * as z from 'zod';
import { Refusal } from '../../../contract/codes';
import {
  type Decisions,
  decisionsSchema,
  type SessionDecision,
  sessionListSchema,
} from '../../../contract/session-schemas';
import { type History, withExistingHistory } from '../../../hook/history/history';
import { breakerCauses, type StoredCall, sessionCalls } from '../../../hook/history/reports';
import { latestSessions } from '../../../hook/history/sessions';
import { route } from '../routing/route';

const LISTED_SESSIONS = 200;
const PAGE_DECISIONS = 300;

export const SESSION_ROUTES = [
  route({
    method: 'get',
    path: '/sessions',
    summary: `The ${LISTED_SESSIONS} latest sessions that the hook has seen`,
    only: 'owner',
    reply: sessionListSchema,
    handle({ coordinator }) {
      const rows = withExistingHistory(coordinator.defaults.env, (history) => latestSessions(history, LISTED_SESSIONS));
      return { sessions: (rows ?? []).map((row) => ({ ...row, last_seen: new Date(row.last_seen).toISOString() })) };
    },
  }),
  route({
    method: 'get',
    path: '/sessions/{id}/decisions',
    summary: `A session's ${PAGE_DECISIONS} latest decisions`,
    only: 'owner',
    query: z.object({ cursor: z.coerce.number().int().optional() }),
    reply: decisionsSchema,
    handle({ coordinator: { defaults }, query: { cursor }, id }) {
      const page = withExistingHistory(defaults.env, (history) => pageOf(history, id, cursor));
      if (!page) throw new Refusal('not_found', 'there is no session with that id');
      return page;
    },
  }),
];

function pageOf(history: History, id: string, before: number | undefined): Decisions | undefined {
  const session = history.session(id);
  if (!session) return undefined;
  const { host, project, lastSeen } = session;
  const calls = sessionCalls(history, id, { before, limit: PAGE_DECISIONS + 1 });
  const decisions = calls
    .slice(-PAGE_DECISIONS)
    .map((call) => decisionOf(call, call.opened_breaker ? breakerCauses(history, call) : undefined));
  return {
    session: { id, host, project: project.root, last_seen: new Date(lastSeen).toISOString() },
    decisions,
    next_cursor: (calls.length > PAGE_DECISIONS && decisions[0]?.id) || null,
  };
}

function decisionOf(call: StoredCall, causes: StoredCall[] | undefined): SessionDecision {
  const named = ({ id, at, tool, summary }: StoredCall) => ({ id, at: new Date(at).toISOString(), tool, summary });
  const { reason, outcome, violation, count, allow_rule } = call;
  const verdict = { reason, outcome, violation, count, allow_rule, is_delegation: call.is_delegation === 1 };
  return { ...named(call), ...verdict, breaker_causes: causes?.map(named) ?? null };
}
