import type { History, SessionRow } from './history';

type ListedSession = Pick<SessionRow, 'id' | 'host' | 'project' | 'last_seen'>;

/** The sessions of every project, latest first. */
export function latestSessions({ database }: History, limit: number): ListedSession[] {
  const sql = 'SELECT id, host, project, last_seen FROM sessions ORDER BY last_seen DESC LIMIT ?';
  return database.prepare<[number], ListedSession>(sql).all(limit);
}
