import { setTimeout as delay } from 'node:timers/promises';
import { jobPath } from '../../client/client';
import { codeOf, messageOf } from '../../common/errors';
import type { JobResults, JobTree } from '../../contract/job-schemas';
import { shortResult } from '../terminal/job-summary';
import { drawTree } from '../terminal/job-tree';
import { counted, print, printError, printJson } from '../terminal/output';
import { connectToCoordinator, isInJob, type JobsApi } from './api';

const REDRAW_MS = 250;
const MAX_RECONNECTS = 3;
const EXIT_ON = { SIGINT: 130, SIGTERM: 143 };

export interface FollowOptions {
  json?: boolean;
  apply?: boolean;
  detach?: boolean;
  /** Whether this command started the job. If so, Ctrl-C cancels the job; otherwise it only stops the waiting. */
  ownsJob?: boolean;
}

/** Waits for the job whose id `starting` resolves to, and prints its result. Exits 0 only if the job completed. */
export async function followJob(api: JobsApi, starting: Promise<string>, options: FollowOptions): Promise<void> {
  if (!options.detach) handleSignals(api, starting, options);
  const id = await starting;
  if (options.detach && options.json) return printJson({ job_id: id });
  if (options.detach) return print(`Job ${id} is running. Wait for it with: orchestrator jobs wait ${id}`);
  const waiting = new AbortController();
  const drawing = process.stderr.isTTY && !options.json ? drawLive(api, id, waiting.signal) : undefined;
  const ended = await waitAcrossRestarts(api, id).finally(() => waiting.abort());
  await drawing;
  const { job, applyNote } = options.apply ? await applyChanges(api, ended) : { job: ended, applyNote: undefined };
  if (options.json) printJson(job);
  else print(shortResult(job, applyNote));
  if (job.status !== 'completed') process.exitCode ??= 1;
}

// The handlers are installed before the job's id is known, so that an early Ctrl-C leaves no job running.
function handleSignals(api: JobsApi, starting: Promise<string>, { ownsJob }: FollowOptions): void {
  const stopWaiting = async (signal: keyof typeof EXIT_ON): Promise<never> => {
    const id = await starting;
    process.stderr.write(`Job ${id} goes on. Wait for it with: orchestrator jobs wait ${id}\n`);
    process.exit(EXIT_ON[signal]);
  };
  const cancel = async (): Promise<unknown> => {
    process.exitCode = EXIT_ON.SIGINT;
    return api.cancelJob(await starting);
  };
  // Errors are ignored here, because `followJob` runs into the same ones and reports them.
  process.once('SIGTERM', () => stopWaiting('SIGTERM').catch(() => undefined));
  process.once('SIGINT', () => (ownsJob ? cancel() : stopWaiting('SIGINT')).catch(() => undefined));
}

// If the coordinator crashes, reconnecting starts a new one, which reads the job's ending from the ledger.
async function waitAcrossRestarts(api: JobsApi, id: string, reconnects = 0): Promise<JobResults> {
  try {
    return await api.waitForCompletion(id);
  } catch (error) {
    if (codeOf(error) !== 'network' || reconnects === MAX_RECONNECTS) throw error;
    return waitAcrossRestarts(await connectToCoordinator(), id, reconnects + 1);
  }
}

async function applyChanges(api: JobsApi, job: JobResults): Promise<{ job: JobResults; applyNote?: string }> {
  // Inside a job there is nothing to apply: a child job's changes are merged into its parent's workspace.
  if (job.status !== 'completed' || !job.changes || isInJob()) return { job };
  try {
    const { files } = await api.apply(job.job_id);
    return {
      job: await api.getResults(job.job_id),
      applyNote: `Applied ${counted(files.length, 'file')} to your tree.`,
    };
  } catch (error) {
    process.exitCode = 1;
    printError(messageOf(error));
    return { job };
  }
}

async function drawLive(api: JobsApi, id: string, signal: AbortSignal): Promise<void> {
  const redraw = (await import('log-update')).createLogUpdate(process.stderr, { showCursor: true });
  const draw = async (): Promise<void> =>
    redraw(drawTree(await api.get<JobTree>(jobPath(id, 'tree')), process.stderr.columns));
  try {
    while (!signal.aborted) {
      await draw();
      await delay(REDRAW_MS, undefined, { signal }).catch(() => undefined);
    }
    await draw();
  } catch {
    // `followJob` reports a lost coordinator.
  }
  redraw.done();
}
