import { join } from 'node:path';
import type { Environment } from '../../common/environment';
import { type Database, openDatabase, statementCache } from '../../common/sqlite/database';
import { stateFolder } from '../../config/folders';
import type { Commit } from '../../contract/changes';
import type { AttemptRecord, JobRecord, TaskRecord } from '../../contract/records';
import { AppliesLedger } from './applies';
import { FleetLedger } from './fleet';
import { ATTEMPT_COLUMNS, fromRow, JOB_COLUMNS, parametersOf, type Row, type Stored, TASK_COLUMNS } from './rows';
import { LEDGER_MIGRATIONS } from './schema';

export function ledgerFile(env: Environment): string {
  return join(stateFolder(env), 'jobs.db');
}

interface Progress {
  total: number;
  running: number;
  ended: number;
  ok: number;
}

interface JobFilter {
  /** List the jobs that this attempt submitted, instead of root jobs. */
  madeBy?: string;
  /** Only jobs in this folder or below it. */
  folder?: string;
  /** Only jobs older than this one. */
  before?: string;
  limit: number;
}

/** Jobs, their tasks and their attempts. Only the coordinator writes it. */
export class Ledger {
  readonly database: Database;
  readonly fleet: FleetLedger;
  readonly applies: AppliesLedger;
  private readonly sql: ReturnType<typeof statementCache>;

  constructor(file: string) {
    this.database = openDatabase(file, LEDGER_MIGRATIONS);
    this.database.exec('PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON');
    this.sql = statementCache(this.database);
    this.fleet = new FleetLedger(this.sql);
    this.applies = new AppliesLedger(this.sql);
  }

  /** A transaction that survives a crash of the coordinator. */
  transaction(work: () => void): void {
    this.database.transaction(work).immediate();
  }

  /** A transaction that also survives a power cut, as do all transactions before it. */
  durably(work: () => void): void {
    this.database.exec('PRAGMA synchronous = FULL');
    try {
      this.transaction(work);
    } finally {
      this.database.exec('PRAGMA synchronous = NORMAL');
    }
  }

  addJob(job: JobRecord): void {
    this.write(
      `INSERT INTO jobs VALUES (NULL, @id, @runId, @parentJobId, @parentTaskId, @parentAttemptId, @sessionId, @cwd, @depth,
         @createdAt, @follows, @passedOver, @terms, @request)`,
      job,
      { cwd: job.terms.cwd },
    );
    this.saveJob(job);
  }

  saveJob(job: JobRecord): void {
    this.write(
      `REPLACE INTO job_states VALUES (@id, @code, @message, @base, @head, @wallSeconds, @startedAt, @endedAt, @appliedAt,
         @discardedAt, @usage, @changedFiles)`,
      job,
    );
  }

  addTasks(jobId: string, tasks: readonly TaskRecord[]): void {
    const sql = 'INSERT INTO tasks VALUES (NULL, @jobId, @id, @code, @message, @attempts, @refused, @spec, @output)';
    for (const task of tasks) this.write(sql, task, { jobId, id: task.spec.id });
  }

  saveTask(jobId: string, task: TaskRecord): void {
    this.write(
      `UPDATE tasks SET code = @code, message = @message, attempts = @attempts, refused = @refused, output = @output
       WHERE job_id = @jobId AND id = @id`,
      task,
      { jobId, id: task.spec.id },
    );
  }

  saveAttempt(attempt: AttemptRecord): void {
    this.write(
      `INSERT INTO attempts VALUES (NULL, @id, @jobId, @taskId, @number, @marker, NULL, @code, @message, @base, @result,
         @usage, @startedAt, @endedAt, 0, NULL)
       ON CONFLICT (id) DO UPDATE SET code = @code, message = @message, base = @base, result = @result, usage = @usage,
         ended_at = @endedAt`,
      attempt,
    );
  }

  addSubmission(key: string, digest: string, jobId: string): void {
    this.sql('INSERT INTO submissions VALUES (?, ?, ?)').run(key, digest, jobId);
  }

  submissionWith(key: string): { digest: string; jobId: string } | undefined {
    return this.sql<{ digest: string; jobId: string }>(
      'SELECT digest, job_id AS jobId FROM submissions WHERE key = ?',
    ).get(key);
  }

  job(id: string): JobRecord | undefined {
    return this.jobsWhere('id = ?', id)[0];
  }

  /** A page of jobs, newest first. */
  listJobs({ madeBy, folder = '', before = '', limit }: JobFilter): JobRecord[] {
    return this.jobsWhere(
      `${madeBy ? 'parent_attempt_id = @madeBy' : 'parent_job_id IS NULL'}
       AND (@folder = '' OR substr(cwd || '/', 1, length(@folder) + 1) = @folder || '/')
       AND position < coalesce((SELECT position FROM jobs WHERE id = @before), 1 << 62)
       ORDER BY position DESC LIMIT @limit`,
      { madeBy, folder, before, limit },
    );
  }

  childrenOf(jobId: string): JobRecord[] {
    return this.jobsWhere('parent_job_id = ? ORDER BY position', jobId);
  }

  childrenOfTask(jobId: string, taskId: string): JobRecord[] {
    return this.jobsWhere('parent_job_id = ? AND parent_task_id = ? ORDER BY position', jobId, taskId);
  }

  unfinishedJobs(): JobRecord[] {
    return this.jobsWhere('code IS NULL');
  }

  /** A session's completed jobs whose changes the person has neither applied nor discarded, oldest first. */
  unappliedOfSession(sessionId: string): JobRecord[] {
    return this.jobsWhere(
      "session_id = ? AND code = 'ok' AND head != base AND applied_at IS NULL AND discarded_at IS NULL ORDER BY position",
      sessionId,
    );
  }

  runsEndedBefore(time: number): JobRecord[] {
    return this.jobsWhere('parent_job_id IS NULL AND ended_at <= ? ORDER BY position', time);
  }

  tasksOf(jobId: string): TaskRecord[] {
    return this.read(`SELECT ${TASK_COLUMNS} FROM tasks WHERE job_id = ? ORDER BY position`, jobId);
  }

  attemptsOf(jobId: string): AttemptRecord[] {
    return this.read(`SELECT ${ATTEMPT_COLUMNS} FROM attempts WHERE job_id = ? ORDER BY position`, jobId);
  }

  runOfAttempt(attemptId: string): string | undefined {
    const sql = 'SELECT run_id FROM attempts JOIN jobs ON jobs.id = job_id WHERE attempts.id = ?';
    return this.sql<{ run_id: string }>(sql).get(attemptId)?.run_id;
  }

  /** The progress of a job that has ended. */
  finalProgress(jobId: string): Progress {
    const sql = `SELECT count(*) AS total, 0 AS running, count(code) AS ended, count(*) FILTER (WHERE code = 'ok') AS ok
                 FROM tasks WHERE job_id = ?`;
    return this.sql<Progress>(sql).get(jobId) as Progress;
  }

  /** The calls that hosts refused in an attempt's child jobs, as rules that would allow them. */
  refusedBelow(attemptId: string): string[] {
    const sql = `SELECT rule.value FROM jobs JOIN tasks ON tasks.job_id = jobs.id, json_each(tasks.refused) AS rule
                 WHERE parent_attempt_id = ?`;
    return this.sql<{ value: string }>(sql)
      .all(attemptId)
      .map((row) => row.value);
  }

  /** The commits that the runs in a checkout refer to. */
  commitsIn(top: string): Commit[] {
    const sql = `WITH here AS (SELECT id FROM jobs WHERE terms ->> '$.checkout.top' = ?)
                 SELECT base AS one, head AS other FROM job_states WHERE job_id IN here
                 UNION SELECT base, result FROM attempts WHERE job_id IN here
                 UNION SELECT made_from, made_to FROM applies WHERE job_id IN here AND undo_id IS NULL`;
    const pairs = this.sql<Record<'one' | 'other', Commit | null>>(sql).all(top);
    return pairs.flatMap(({ one, other }) => [one ?? [], other ?? []].flat());
  }

  /** Removes runs, and leaves none of their text in the database's files. */
  removeRuns(runIds: string[]): void {
    if (runIds.length === 0) return;
    this.transaction(() => {
      for (const id of runIds) this.sql('DELETE FROM jobs WHERE run_id = ?').run(id);
    });
    this.database.exec('VACUUM; PRAGMA wal_checkpoint(TRUNCATE)');
  }

  close(): void {
    this.database.close();
  }

  private jobsWhere(condition: string, ...parameters: unknown[]): JobRecord[] {
    return this.read(
      `SELECT ${JOB_COLUMNS} FROM jobs JOIN job_states ON job_id = id WHERE ${condition}`,
      ...parameters,
    );
  }

  private read<Kind extends Stored>(sql: string, ...parameters: unknown[]): Kind[] {
    return this.sql<Row>(sql)
      .all(...parameters)
      .map(fromRow<Kind>);
  }

  private write(sql: string, record: Stored, extra?: Row): void {
    this.sql(sql).run(parametersOf(sql, record, extra));
  }
}
