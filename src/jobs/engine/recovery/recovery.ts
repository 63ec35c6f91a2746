import type { Environment } from '../../../common/environment';
import { messageOf } from '../../../common/errors';
import type { Ending } from '../../../contract/codes';
import { type AttemptRecord, changeBetween, type JobRecord } from '../../../contract/records';
import { addUnknown, type Measure } from '../../../contract/usage';
import type { Saved } from '../../executor/save-changes';
import { settleJournals } from '../../workspace/apply/journal';
import { noteChangedFiles } from '../changes/changes';
import type { Services } from '../live/services';
import type { Engine } from '../run/engine';
import { firstFailure } from '../run/run-job';
import { resumeRemoteRuns } from './resume-remote-runs';

const LOST: Ending = { code: 'worker_lost', message: 'the coordinator ended before it did' };

/** The measures of usage that are unknown for an agent that was lost. */
export const AGENT_MEASURES: Measure[] = ['cost_usd', 'model_calls', 'tool_calls', 'input_tokens', 'output_tokens'];

/** Ends an attempt's processes and saves its changes. The workspace is kept only if saving fails. */
type Salvage = (attempt: AttemptRecord, job: JobRecord) => Promise<Saved>;

/** Handles the jobs that an earlier coordinator left unfinished. Remote work continues, and local work ends as lost. */
export async function recover(engine: Engine, env: Environment, salvage: Salvage): Promise<void> {
  const { services } = engine;
  await settleJournals(services.stateFolder, (id) => services.ledger.applies.has(id));
  if (services.remote) resumeRemoteRuns(engine, env);
  const lost = services.ledger.unfinishedJobs().filter(({ id }) => !engine.jobs.has(id));
  await Promise.all(lost.map((job) => recoverJob(job, services, salvage)));
}

async function recoverJob(job: JobRecord, services: Services, salvage: Salvage): Promise<void> {
  const { ledger } = services;
  const lost = ledger.attemptsOf(job.id).filter((attempt) => !attempt.ending);
  const endings = new Map<string, Ending>();
  await Promise.all(
    lost.map(async (attempt) => {
      const { result, fault } = await salvage(attempt, job).catch((error): Saved => ({ fault: messageOf(error) }));
      const ending = fault ? { ...LOST, message: fault } : LOST;
      endings.set(attempt.taskId, ending);
      ledger.saveAttempt({ ...attempt, result: changeBetween(attempt.base, result)?.to, ending, endedAt: Date.now() });
    }),
  );
  await noteChangedFiles(job, services);
  ledger.durably(() => {
    const tasks = ledger.tasksOf(job.id);
    for (const task of tasks.filter(({ ending }) => !ending)) {
      task.ending = endings.get(task.spec.id) ?? LOST;
      ledger.saveTask(job.id, task);
      const hadAgent = task.attempts > 0 && task.spec.prompt !== undefined;
      if (hadAgent) addUnknown(job.usage, AGENT_MEASURES);
    }
    ledger.saveJob({ ...job, ending: firstFailure(tasks) ?? { code: 'ok' }, endedAt: Date.now() });
  });
}
