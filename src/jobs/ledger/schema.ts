/** The job ledger's formats, oldest first. A released entry never changes: add one instead. */
export const LEDGER_MIGRATIONS: readonly string[] = [
  // A job's fixed fields and its changing state have separate tables, so that a long request is written only once.
  `CREATE TABLE jobs (
     position INTEGER PRIMARY KEY AUTOINCREMENT,
     id TEXT NOT NULL UNIQUE,
     run_id TEXT NOT NULL,
     parent_job_id TEXT,
     parent_task_id TEXT,
     parent_attempt_id TEXT,
     session_id TEXT,
     cwd TEXT NOT NULL,
     depth INTEGER NOT NULL,
     created_at INTEGER NOT NULL,
     follows TEXT NOT NULL,
     passed_over TEXT NOT NULL,
     terms TEXT NOT NULL,
     request TEXT NOT NULL
   ) STRICT;
   CREATE INDEX jobs_by_run ON jobs (run_id);
   CREATE INDEX jobs_by_parent ON jobs (parent_job_id);
   CREATE INDEX jobs_by_attempt ON jobs (parent_attempt_id) WHERE parent_attempt_id IS NOT NULL;
   CREATE INDEX jobs_by_session ON jobs (session_id) WHERE session_id IS NOT NULL;

   CREATE TABLE job_states (
     job_id TEXT PRIMARY KEY REFERENCES jobs (id) ON DELETE CASCADE,
     code TEXT,
     message TEXT,
     base TEXT,
     head TEXT,
     wall_seconds REAL NOT NULL,
     started_at INTEGER,
     ended_at INTEGER,
     applied_at INTEGER,
     discarded_at INTEGER,
     usage TEXT NOT NULL,
     changed_files TEXT NOT NULL
   ) STRICT;
   CREATE INDEX unfinished_jobs ON job_states (job_id) WHERE code IS NULL;

   CREATE TABLE tasks (
     position INTEGER PRIMARY KEY,
     job_id TEXT NOT NULL REFERENCES jobs (id) ON DELETE CASCADE,
     id TEXT NOT NULL,
     code TEXT,
     message TEXT,
     attempts INTEGER NOT NULL,
     refused TEXT NOT NULL,
     spec TEXT NOT NULL,
     output TEXT NOT NULL,
     UNIQUE (job_id, id)
   ) STRICT;

   CREATE TABLE attempts (
     position INTEGER PRIMARY KEY,
     id TEXT NOT NULL UNIQUE,
     job_id TEXT NOT NULL REFERENCES jobs (id) ON DELETE CASCADE,
     task_id TEXT NOT NULL,
     number INTEGER NOT NULL,
     marker TEXT NOT NULL,
     claimed_by TEXT,
     code TEXT,
     message TEXT,
     base TEXT,
     result TEXT,
     usage TEXT NOT NULL,
     started_at INTEGER NOT NULL,
     ended_at INTEGER,
     messages_seen INTEGER NOT NULL DEFAULT 0,
     applied_at INTEGER
   ) STRICT;
   CREATE INDEX attempts_by_job ON attempts (job_id);

   CREATE TABLE remote_rounds (
     job_id TEXT PRIMARY KEY REFERENCES jobs (id) ON DELETE CASCADE,
     round TEXT NOT NULL
   ) STRICT;

   CREATE TABLE submissions (
     key TEXT PRIMARY KEY,
     digest TEXT NOT NULL,
     job_id TEXT NOT NULL REFERENCES jobs (id) ON DELETE CASCADE
   ) STRICT;
   CREATE INDEX submissions_by_job ON submissions (job_id);`,

  // An apply, and likewise its undoing, has happened once its id is here. Until then its journal takes it back.
  `CREATE TABLE applies (
     position INTEGER PRIMARY KEY,
     id TEXT NOT NULL UNIQUE,
     job_id TEXT NOT NULL REFERENCES jobs (id) ON DELETE CASCADE,
     attempt_id TEXT,
     job_ids TEXT NOT NULL,
     top TEXT NOT NULL,
     made_from TEXT NOT NULL,
     made_to TEXT NOT NULL,
     undo_id TEXT
   ) STRICT;
   CREATE INDEX applies_by_job ON applies (job_id);`,
];
