/** Calls are tallied per 15 minutes, as every time zone's day starts on such a boundary. Part of the stored format. */
export const PERIOD_MS = 900_000;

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
   CREATE INDEX calls_by_time ON calls (at);

   -- Reports read these, so that their time doesn't grow with the calls. Empty text stands for none.
   CREATE TABLE tallies (
     period INTEGER, project TEXT, class TEXT, outcome TEXT, violation TEXT, opened_breaker INTEGER,
     is_delegation INTEGER, allow_rule TEXT, unknown_tool TEXT,
     calls INTEGER NOT NULL,
     last_call INTEGER NOT NULL,
     PRIMARY KEY (period, project, class, outcome, violation, opened_breaker, is_delegation, allow_rule, unknown_tool)
   ) STRICT, WITHOUT ROWID;
   CREATE TRIGGER tally AFTER INSERT ON calls BEGIN
     INSERT INTO tallies VALUES (
       new.at / ${PERIOD_MS}, coalesce((SELECT project FROM sessions WHERE id = new.session_id), ''), new.class,
       new.outcome, coalesce(new.violation, ''), new.opened_breaker, new.is_delegation, coalesce(new.allow_rule, ''),
       CASE WHEN new.is_unknown AND new.summary = new.tool THEN new.tool ELSE '' END, 1, new.id
     ) ON CONFLICT DO UPDATE SET calls = calls + 1, last_call = new.id;
   END;
   CREATE TRIGGER untally AFTER DELETE ON calls BEGIN
     DELETE FROM tallies WHERE period <= old.at / ${PERIOD_MS};
   END;`,

  // Format 1 didn't record which violations counted, so that is inferred. A lookup did not count if it came within the
  // default 2 seconds of the previous violation and left the count unchanged, as it was then in the same batch.
  `ALTER TABLE sessions ADD COLUMN team TEXT;
   ALTER TABLE calls ADD COLUMN is_counted INTEGER NOT NULL DEFAULT 0;
   UPDATE calls SET is_counted = 1 WHERE id IN (
     SELECT id FROM (
       SELECT id, violation, count - lag(count, 1, 0) OVER session AS rise, at - lag(at, 1, 0) OVER session AS gap
       FROM calls WHERE violation != 'breaker' AND outcome != 'advise'
       WINDOW session AS (PARTITION BY session_id ORDER BY id)
     ) WHERE violation = 'blocked' OR rise != 0 OR gap >= 2000
   );
   CREATE INDEX counted_calls ON calls (session_id) WHERE is_counted;`,
];
