import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Environment } from '../../common/environment';
import { type Database, openDatabase, statementCache } from '../../common/sqlite/database';
import { stateFolder } from '../../config/folders';
import type { Project } from '../../config/project';
import type { CallClass, LookupKind } from '../../policy/shell/model/types';
import type { Outcome, SessionState, Violation } from '../../policy/types';
import { HISTORY_MIGRATIONS } from './schema';

/** A main agent's session, as it is stored. */
export interface Session {
  id: string;
  host: string;
  project: Project;
  state: SessionState;
  lastSeen: number;
}

/** One call of a main agent, as it is stored. */
export interface CallRecord {
  session_id: string;
  call_id: string | null;
  at: number;
  tool: string;
  summary: string;
  class: CallClass;
  kind: LookupKind | null;
  reason: string;
  outcome: Outcome;
  violation: Violation | null;
  count: number;
  /** Whether the call raised `count`. Only one call in a batch of lookups does. */
  is_counted: number;
  opened_breaker: number;
  is_delegation: number;
  is_unknown: number;
  allow_rule: string | null;
  message: string | null;
}

export interface SessionRow {
  id: string;
  host: string;
  project: string;
  checkout: string;
  /** The project's `team`, as JSON. */
  team: string | null;
  state: string;
  last_seen: number;
}

const KEEP_MS = 30 * 24 * 60 * 60 * 1000;
// Old calls are deleted in small batches, so that no single hook call is slow after a long break.
const PRUNE_EVERY_CALLS = 500;
const PRUNE_BATCH = 2000;

export function historyFile(env: Environment): string {
  return join(stateFolder(env), 'history.db');
}

/** Runs `use` on the history, if there is one, without creating it. */
export function withExistingHistory<Result>(env: Environment, use: (history: History) => Result): Result | undefined {
  if (!existsSync(historyFile(env))) return undefined;
  const history = new History(historyFile(env));
  try {
    return use(history);
  } finally {
    history.close();
  }
}

/** Sessions and their main agents' calls. */
export class History {
  readonly database: Database;
  private readonly sql: ReturnType<typeof statementCache>;

  constructor(file: string) {
    this.database = openDatabase(file, HISTORY_MIGRATIONS);
    // In WAL mode this can lose the last calls to a power cut, but never damages the file.
    this.database.pragma('synchronous = NORMAL');
    this.sql = statementCache(this.database);
  }

  /** Runs `work` while no other process can write. */
  transaction<Result>(work: () => Result): Result {
    return this.database.transaction(work).immediate();
  }

  session(id: string): Session | undefined {
    const row = this.sql<SessionRow>('SELECT * FROM sessions WHERE id = ?').get(id);
    return row && toSession(row);
  }

  /** A project's sessions that were seen at or after `since`, latest first. */
  sessionsOf(project: Project, { since = 0, limit = -1 } = {}): Session[] {
    return this.sql<SessionRow>(
      'SELECT * FROM sessions WHERE project = ? AND last_seen >= ? ORDER BY last_seen DESC LIMIT ?',
    )
      .all(project.root, since, limit)
      .map(toSession);
  }

  saveSession({ id, host, project, state, lastSeen }: Session): void {
    this.sql(
      `INSERT INTO sessions VALUES (?, ?, ?, ?, ?, ?, ?)
       ON CONFLICT (id) DO UPDATE SET state = excluded.state, last_seen = excluded.last_seen`,
    ).run(
      id,
      host,
      project.root,
      project.checkout,
      JSON.stringify(state),
      lastSeen,
      JSON.stringify(project.team) ?? null,
    );
  }

  /** Clears the recent lookups and violations of a session, or of a project's sessions. Returns how many match. */
  resetSessions(column: 'id' | 'project', value: string): number {
    // Skip the sessions that are already clear, as most are: rewriting them would take most of the time.
    const emptied = "json_set(state, '$.recent', json('[]'), '$.violations', json('[]'))";
    this.sql(`UPDATE sessions SET state = ${emptied} WHERE ${column} = ? AND state != ${emptied}`).run(value);
    return (
      this.sql<{ count: number }>(`SELECT count(*) AS count FROM sessions WHERE ${column} = ?`).get(value)?.count ?? 0
    );
  }

  /** The records of a call that the host has delivered before. A call without an id has none. */
  deliveries(call: Pick<CallRecord, 'session_id' | 'call_id' | 'class'>): CallRecord[] {
    return this.sql<CallRecord>(
      'SELECT * FROM calls WHERE session_id = @session_id AND call_id = @call_id AND class = @class',
    ).all(call);
  }

  /** Stores a call, and now and then deletes old ones. */
  record(call: CallRecord): void {
    const { lastInsertRowid } = this.sql(
      `INSERT INTO calls VALUES (NULL, @session_id, @call_id, @at, @tool, @summary, @class, @kind, @reason, @outcome,
         @violation, @count, @opened_breaker, @is_delegation, @is_unknown, @allow_rule, @message, @is_counted)`,
    ).run(call);
    if (Number(lastInsertRowid) % PRUNE_EVERY_CALLS === 0) this.prune(call.at);
  }

  /** Deletes sessions, and one batch of calls, that are over 30 days old. */
  prune(now: number): void {
    const before = now - KEEP_MS;
    this.sql('DELETE FROM calls WHERE id IN (SELECT id FROM calls WHERE at < ? LIMIT ?)').run(before, PRUNE_BATCH);
    // The condition on `project` lets SQLite use the index.
    this.sql('DELETE FROM sessions WHERE project IN (SELECT DISTINCT project FROM sessions) AND last_seen < ?').run(
      before,
    );
  }

  /** Checkpoints the write-ahead log now, so that a later call doesn't have to wait for the disk. */
  checkpoint(): void {
    this.database.pragma('wal_checkpoint(PASSIVE)');
    // The first write after a checkpoint restarts the log and also waits for the disk, so make a dummy write now.
    this.transaction(() =>
      this.database.pragma(`user_version = ${this.database.pragma('user_version', { simple: true })}`),
    );
  }

  close(): void {
    this.database.close();
  }
}

function toSession({ id, host, project: root, checkout, team, state, last_seen }: SessionRow): Session {
  const project = { root, checkout, team: team ? JSON.parse(team) : undefined };
  return { id, host, project, state: JSON.parse(state), lastSeen: last_seen };
}
