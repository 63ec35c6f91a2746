import type { Project } from '../../config/project';
import type { CallRecord, History } from './history';

/** A recorded call. Later calls have higher ids. */
export type StoredCall = CallRecord & { id: number };

export interface CallPage {
  /** Only calls with a lower id. */
  before?: number;
  /** Only calls with a higher id. With this set the page has the earliest matching calls, and without it the latest. */
  after?: number;
  limit: number;
}

/** A page of one session's calls, oldest first. */
export function sessionCalls({ database }: History, sessionId: string, page: CallPage): StoredCall[] {
  const { before = Number.MAX_SAFE_INTEGER, after = 0, limit } = page;
  // The inner query reads only the index.
  const sql = `SELECT * FROM calls WHERE id IN (
                 SELECT id FROM calls INDEXED BY calls_by_session WHERE session_id = ? AND id < ? AND id > ?
                 ORDER BY id ${page.after === undefined ? 'DESC' : 'ASC'} LIMIT ?
               ) ORDER BY id`;
  return database.prepare<unknown[], StoredCall>(sql).all(sessionId, before, after, limit);
}

/** A project's latest calls, oldest first. */
export function latestCalls(history: History, project: Project, limit: number): StoredCall[] {
  const sessions = history.database.prepare<[string], { id: string; last_seen: number }>(
    'SELECT id, last_seen FROM sessions WHERE project = ? ORDER BY last_seen DESC',
  );
  let latest: StoredCall[] = [];
  for (const { id, last_seen } of sessions.all(project.root)) {
    const oldest = latest.at(-limit);
    if (oldest && oldest.at > last_seen) break;
    const calls = sessionCalls(history, id, { limit }).filter((call) => call.id > (oldest?.id ?? 0));
    if (calls.length > 0) latest = [...latest, ...calls].sort((a, b) => a.id - b.id).slice(-limit);
  }
  return latest;
}

/** The id of the latest call of any project; 0 if there is none. */
export function lastCallId({ database }: History): number {
  return Number(database.prepare('SELECT max(id) FROM calls').pluck().get());
}

/** The calls with an id above `after`, oldest first: the session's if one is given, else the project's. */
export function callsAfter({ database }: History, after: number, project: Project, sessionId?: string): StoredCall[] {
  const sql = `SELECT calls.* FROM calls NOT INDEXED CROSS JOIN sessions ON sessions.id = session_id
               WHERE calls.id > ? AND ${sessionId === undefined ? 'project' : 'session_id'} = ? ORDER BY calls.id`;
  return database.prepare<unknown[], StoredCall>(sql).all(after, sessionId ?? project.root);
}

/** The violations that opened a circuit breaker, oldest first. The last is `opener`, the call that opened it. */
export function breakerCauses({ database }: History, opener: StoredCall): StoredCall[] {
  const sql = 'SELECT * FROM calls WHERE is_counted AND session_id = ? AND id <= ? ORDER BY id DESC LIMIT ?';
  return database.prepare<unknown[], StoredCall>(sql).all(opener.session_id, opener.id, opener.count).reverse();
}

/** The sessions whose id starts with `prefix`, in order, so that an exact match is first. */
export function sessionsStartingWith({ database }: History, prefix: string, limit: number): string[] {
  const sql = 'SELECT id FROM sessions WHERE substr(id, 1, length(@prefix)) = @prefix ORDER BY id LIMIT @limit';
  return database.prepare<object, string>(sql).pluck().all({ prefix, limit });
}

/** Runs queries against one consistent view of the history, without blocking the hook's writes. */
export function inSnapshot<Result>({ database }: History, read: () => Result): Result {
  return database.transaction(read).deferred();
}
