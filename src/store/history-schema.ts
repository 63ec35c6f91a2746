/** The history database's formats, oldest first. A released entry never changes: add one instead. */
export const HISTORY_MIGRATIONS: readonly string[] = [
  `CREATE TABLE sessions (
     id TEXT PRIMARY KEY,
     host TEXT NOT NULL,
     project TEXT NOT NULL,
     checkout TEXT NOT NULL,
     state TEXT NOT NULL,
     last_seen INTEGER NOT NULL
   ) STRICT, WITHOUT ROWID;
   CREATE INDEX sessions_by_project ON sessions (project, last_seen);

   CREATE TABLE calls (
     id INTEGER PRIMARY KEY,
     session_id TEXT NOT NULL,
     call_id TEXT,
     at INTEGER NOT NULL,
     tool TEXT NOT NULL,
     summary TEXT NOT NULL,
     class TEXT NOT NULL,
     kind TEXT,
     reason TEXT NOT NULL,
     outcome TEXT NOT NULL,
     violation TEXT,
     count INTEGER NOT NULL,
     opened_breaker INTEGER NOT NULL,
     is_delegation INTEGER NOT NULL,
     is_unknown INTEGER NOT NULL,
     allow_rule TEXT,
     message TEXT
   ) STRICT;
   CREATE INDEX calls_by_session ON calls (session_id, call_id);
   CREATE INDEX calls_by_time ON calls (at);`,
];
