import type { Code, Ending } from '../../contract/codes';
import type { AttemptRecord, JobRecord, TaskRecord } from '../../contract/records';

/** A row whose columns are named as the record's fields. */
export type Row = Record<string, string | number | null>;

const JSON_COLUMNS = new Set(['terms', 'follows', 'passedOver', 'usage', 'changedFiles', 'spec', 'refused']);

export const JOB_COLUMNS = `id, run_id AS runId, parent_job_id AS parentJobId, parent_task_id AS parentTaskId,
  parent_attempt_id AS parentAttemptId, session_id AS sessionId, depth, created_at AS createdAt, follows, terms, request,
  code, message, base, head, wall_seconds AS wallSeconds, started_at AS startedAt, ended_at AS endedAt,
  applied_at AS appliedAt, discarded_at AS discardedAt, passed_over AS passedOver, usage, changed_files AS changedFiles`;

export const TASK_COLUMNS = 'code, message, attempts, refused, spec, output';

export const ATTEMPT_COLUMNS = `id, job_id AS jobId, task_id AS taskId, number, marker, code, message, base, result, usage,
  started_at AS startedAt, ended_at AS endedAt, applied_at AS appliedAt`;

export type Stored = JobRecord | TaskRecord | AttemptRecord;

/** Turns a row into its record. Only this program writes rows, so they are not validated. */
export function fromRow<Kind extends Stored>({ code, message, ...columns }: Row): Kind {
  const fields = Object.entries(columns)
    .filter(([, value]) => value !== null)
    .map(([name, value]) => [name, JSON_COLUMNS.has(name) ? JSON.parse(String(value)) : value]);
  const ending: Ending | undefined = code ? { code: code as Code, message: message?.toString() } : undefined;
  return { ...Object.fromEntries(fields), ending };
}

/** The values for a statement's `@name` parameters, taken from a record. */
export function parametersOf(sql: string, record: Stored, extra: Row = {}): Row {
  const fields: Record<string, unknown> = { ...record, ...record.ending, ...extra };
  const names = sql.match(/(?<=@)\w+/g) ?? [];
  const values = names.map((name) => [
    name,
    JSON_COLUMNS.has(name) ? JSON.stringify(fields[name]) : (fields[name] ?? null),
  ]);
  return Object.fromEntries(values);
}
