import type { statementCache } from '../../common/sqlite/database';
import type { ApplyRecord } from '../../contract/records';

interface ApplyRow extends Pick<ApplyRecord, 'id' | 'jobId' | 'top'> {
  attemptId: string | null;
  jobIds: string;
  from: string;
  to: string;
}

/** The part of the ledger that says which changes are in the person's files, and how to take them out again. */
export class AppliesLedger {
  constructor(private readonly sql: ReturnType<typeof statementCache>) {}

  /** Marks jobs, and an attempt, as applied at `time`. With `null`, as not applied. */
  mark({ jobIds, attemptId }: Pick<ApplyRecord, 'jobIds' | 'attemptId'>, time: number | null): void {
    for (const id of jobIds) this.sql('UPDATE job_states SET applied_at = ? WHERE job_id = ?').run(time, id);
    if (attemptId) this.sql('UPDATE attempts SET applied_at = ? WHERE id = ?').run(time, attemptId);
  }

  add({ id, jobId, attemptId, jobIds, top, made }: ApplyRecord): void {
    const sql = 'INSERT INTO applies VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, NULL)';
    this.sql(sql).run(id, jobId, attemptId ?? null, JSON.stringify(jobIds), top, made.from, made.to);
  }

  markUndone(apply: ApplyRecord, undoId: string): void {
    this.sql('UPDATE applies SET undo_id = ? WHERE id = ?').run(undoId, apply.id);
    this.mark(apply, null);
  }

  /** The latest apply that brought a job's changes and has not been undone. It may be that of a later job. */
  latestWith(jobId: string): ApplyRecord | undefined {
    const row = this.sql<ApplyRow>(
      `SELECT id, job_id AS jobId, attempt_id AS attemptId, job_ids AS jobIds, top, made_from AS "from", made_to AS "to"
       FROM applies WHERE undo_id IS NULL AND (job_id = @jobId OR @jobId IN (SELECT value FROM json_each(job_ids)))
       ORDER BY position DESC`,
    ).get({ jobId });
    if (!row) return undefined;
    const { attemptId, jobIds, from, to, ...rest } = row;
    return { ...rest, attemptId: attemptId ?? undefined, jobIds: JSON.parse(jobIds), made: { from, to } };
  }

  /** Whether an apply or an undo with this id has happened. */
  has(id: string): boolean {
    return this.sql('SELECT 1 FROM applies WHERE ? IN (id, undo_id)').get(id) !== undefined;
  }
}
