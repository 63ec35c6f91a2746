import { messageOf } from '../../../common/errors';
import { changeBetween, type JobRecord } from '../../../contract/records';
import type { Services } from '../live/services';

/** Protects an ending job's commits from pruning, its failed attempts' too, and notes the files that it changed. */
export async function keepChanges(
  job: JobRecord,
  { ledger, storeOf }: Pick<Services, 'ledger' | 'storeOf'>,
): Promise<void> {
  const { terms, base, head } = job;
  if (!terms.checkout || !base || !head) return;
  const store = storeOf(terms.checkout);
  const change = changeBetween(base, head);
  const ofAttempts = ledger
    .attemptsOf(job.id)
    .flatMap((attempt) => (attempt.result ? [attempt.base, attempt.result] : []));
  const commits = [...new Set([base, head, ...ofAttempts])].filter((commit) => commit !== undefined);
  try {
    [job.changedFiles] = await Promise.all([change ? store.changedFiles(change) : [], store.keep(job.runId, commits)]);
  } catch (error) {
    // The tasks' results are committed, and the job must still end. `jobs diff` will meet the same fault.
    console.error(`job ${job.id}: its changes could not be kept: ${messageOf(error)}`);
  }
}
