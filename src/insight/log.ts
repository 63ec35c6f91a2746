import { UserError } from '../common/errors';
import type { Project } from '../config/project';
import type { CallRecord, History } from '../hook/history/history';
import {
  breakerCauses,
  callsAfter,
  inSnapshot,
  lastCallId,
  latestCalls,
  type StoredCall,
  sessionCalls,
  sessionsStartingWith,
} from '../hook/history/reports';

type AsStored =
  'session_id' | 'tool' | 'summary' | 'class' | 'kind' | 'reason' | 'outcome' | 'violation' | 'allow_rule';

/** One decision of the hook. */
export interface LogEntry extends Pick<CallRecord, AsStored | 'count' | 'message'> {
  time: string;
  is_delegation: boolean;
  opened_breaker: boolean;
  /** The violations that added up to the breaker that this call opened. */
  breaker_causes?: string[];
}

export interface LogQuery {
  project: Project;
  /** A session's id, or a prefix of it, to show instead of the whole project. */
  session?: string;
  limit: number;
}

/** Reads the latest decisions first, and on each later call the decisions made since. */
export class LogReader {
  private lastId?: number;
  private sessionId?: string;

  constructor(private readonly query: LogQuery) {}

  /** Whether the session that was asked for, if any, has been seen. */
  get hasSession(): boolean {
    return this.query.session === undefined || this.sessionId !== undefined;
  }

  /** Use instead of `read` while there is no history, so that the next `read` returns every call. */
  skip(): LogEntry[] {
    this.lastId = 0;
    return [];
  }

  read(history: History): LogEntry[] {
    return inSnapshot(history, () => {
      const { session } = this.query;
      if (session !== undefined) this.sessionId ??= findSession(history, session);
      const lastId = lastCallId(history);
      const calls = this.hasSession ? this.unread(history, lastId) : [];
      this.lastId = lastId;
      return calls.map((call) => entryOf(call, history));
    });
  }

  private unread(history: History, lastId: number): StoredCall[] {
    const { project, limit } = this.query;
    if (this.lastId === undefined) {
      return this.sessionId ? sessionCalls(history, this.sessionId, { limit }) : latestCalls(history, project, limit);
    }
    // Ids start again in a history that was emptied or replaced.
    return callsAfter(history, lastId < this.lastId ? 0 : this.lastId, project, this.sessionId);
  }
}

function findSession(history: History, typed: string): string | undefined {
  const [first, second] = sessionsStartingWith(history, typed, 2);
  if (first === typed || second === undefined) return first;
  throw new UserError(`several sessions start with ${typed}, such as ${first} and ${second}. Give more of the id`);
}

function entryOf(call: StoredCall, history: History): LogEntry {
  const { id: _id, call_id: _callId, is_unknown: _isUnknown, is_counted: _isCounted, at, ...stored } = call;
  const causes = call.opened_breaker ? breakerCauses(history, call) : undefined;
  return {
    time: new Date(at).toISOString(),
    ...stored,
    is_delegation: Boolean(call.is_delegation),
    opened_breaker: Boolean(call.opened_breaker),
    breaker_causes: causes?.map(({ summary }) => summary),
  };
}
