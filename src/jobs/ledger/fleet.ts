import type { statementCache } from '../../common/sqlite/database';
import type { Ending } from '../../contract/codes';
import type { Round } from '../../contract/records';

/** Which worker machine has claimed an attempt, and how many of its messages are in the ledger. */
interface Claim {
  holder: string | null;
  messagesSeen: number;
}

/** The part of the ledger that lets work on other machines outlive a coordinator. */
export class FleetLedger {
  constructor(private readonly sql: ReturnType<typeof statementCache>) {}

  /** Saves the round that a job begins, or clears it. Only a job whose attempts run on other machines has a round. */
  saveRound(jobId: string, round: Round | undefined): void {
    if (round) this.sql('REPLACE INTO remote_rounds VALUES (?, ?)').run(jobId, JSON.stringify(round));
    else this.sql('DELETE FROM remote_rounds WHERE job_id = ?').run(jobId);
  }

  /** Records that a job is stopping, if it has a round. */
  saveStop(jobId: string, stop: Ending): void {
    const round = this.roundOf(jobId);
    if (round) this.saveRound(jobId, { ...round, stop });
  }

  roundOf(jobId: string): Round | undefined {
    const row = this.sql<{ round: string }>('SELECT round FROM remote_rounds WHERE job_id = ?').get(jobId);
    return row && JSON.parse(row.round);
  }

  /** Assigns an unfinished attempt to `holder` unless another machine has it. Returns whether `holder` now has it. */
  claim(attemptId: string, holder: string): boolean {
    const sql = `UPDATE attempts SET claimed_by = @holder
                 WHERE id = @attemptId AND code IS NULL AND coalesce(claimed_by, @holder) = @holder`;
    return this.sql(sql).run({ attemptId, holder }).changes === 1;
  }

  claimOf(attemptId: string): Claim | undefined {
    const sql = 'SELECT claimed_by AS holder, messages_seen AS messagesSeen FROM attempts WHERE id = ?';
    return this.sql<Claim>(sql).get(attemptId);
  }

  saveMessagesSeen(attemptId: string, count: number): void {
    this.sql('UPDATE attempts SET messages_seen = ? WHERE id = ?').run(count, attemptId);
  }

  /** The job of an attempt that has no ending yet. */
  jobOfOpenAttempt(attemptId: string): string | undefined {
    const sql = 'SELECT job_id AS jobId FROM attempts WHERE id = ? AND code IS NULL';
    return this.sql<{ jobId: string }>(sql).get(attemptId)?.jobId;
  }
}
