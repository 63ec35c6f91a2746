import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import pLimit from 'p-limit';
import type { Environment } from '../../common/environment';
import { messageOf } from '../../common/errors';
import { isInside } from '../../common/files/paths';
import { PRIVATE_FOLDER } from '../../common/files/private';
import { truncate } from '../../common/text/plain';
import type { Change, Commit } from '../../contract/changes';
import type {
  AttemptContext,
  AttemptOutcome,
  AttemptSpec,
  RunningAttempt,
  WorkspacePlace,
} from '../../contract/dispatcher';
import { someOf } from '../../contract/wording';
import { taskFolder } from '../workspace/copy/built';
import { environmentFor, makeContents } from '../workspace/copy/contents';
import { discard } from '../workspace/disk/remove';
import { Workspace } from '../workspace/workspace';
import { type AttemptFolders, attemptFolders } from './attempt-folders';
import { AttemptLog } from './attempt-log';
import type { Executor } from './executor';
import { notesOn } from './notes';
import { runAgent } from './run-agent';
import { runCommand } from './run-command';
import { type Saved, saveChanges } from './save-changes';
import { warmHook } from './warm-hook';
import type { WorkContext, WorkOutcome } from './work';
import { workerEnv } from './worker-env';

const MAX_MESSAGE = 2000;

/** Runs one attempt on this machine, from creating its workspace to ending its last process. */
export class Execution implements RunningAttempt {
  readonly outcome: Promise<AttemptOutcome>;
  private workspace?: Workspace;
  private notes: string[] = [];
  /** Runs snapshots, merges of child jobs' changes and the final capture one at a time. */
  private readonly oneAtATime = pLimit(1);
  private readonly folders: AttemptFolders;
  private readonly work: WorkContext;
  private readonly personsEnv: Environment;

  constructor(
    private readonly spec: AttemptSpec,
    { env: baseEnv, signal, report }: AttemptContext,
    private readonly executor: Executor,
  ) {
    const { place, marker, umask } = spec;
    this.personsEnv = baseEnv;
    this.folders = attemptFolders(executor.folder, spec.id);
    const cwd = place.type === 'in-place' ? place.cwd : join(this.folders.workspace, place.checkout.prefix);
    const env = workerEnv(baseEnv, spec, cwd, executor);
    const onEdit = (paths: string[]): void => this.workspace?.include(paths);
    const log = new AttemptLog({ ...env, ...(spec.work.type === 'agent' && spec.work.setup?.env) }, report);
    this.work = { cwd, env, marker, umask, signal, report, onEdit, watchdog: executor.watchdog, log };
    this.outcome = this.run();
  }

  snapshot(): Promise<Commit> {
    return this.oneAtATime(() => this.openWorkspace().capture());
  }

  async absorb(change: Change): Promise<string[]> {
    const absorbed = await this.oneAtATime(() => this.openWorkspace().absorb(change, this.personsEnv));
    return 'conflicts' in absorbed ? absorbed.conflicts : [];
  }

  private openWorkspace(): Workspace {
    if (!this.workspace) throw new Error('the attempt has ended');
    return this.workspace;
  }

  private async run(): Promise<AttemptOutcome> {
    const { log } = this.work;
    const done = await this.perform().catch(
      (error): WorkOutcome => ({ code: 'task_failed', message: messageOf(error), output: '' }),
    );
    const { madeChanges: _, leftRunning: __, ...outcome } = await this.finalise(done);
    log.close();
    return {
      ...outcome,
      message: outcome.message && truncate(log.redact(outcome.message), MAX_MESSAGE),
      refused: outcome.refused?.map((rule) => truncate(log.redact(rule), MAX_MESSAGE)),
    };
  }

  private async perform(): Promise<WorkOutcome> {
    const { place, work } = this.spec;
    const { cwd, report } = this.work;
    const { own: scratch, workspace: top } = this.folders;
    report({ type: 'started' });
    if (work.type === 'agent') warmHook(this.work.env);
    if (work.type === 'agent' || place.type === 'workspace')
      mkdirSync(scratch, { recursive: true, mode: PRIVATE_FOLDER });
    if (place.type === 'in-place') {
      return work.type === 'run'
        ? runCommand(work.command, this.work)
        : runAgent(work, { top: cwd, scratch }, this.work);
    }
    const workspace = await this.makeWorkspace(place);
    const setup = place.setup ? await runCommand(place.setup, { ...this.work, cwd: top }) : undefined;
    if (setup) await workspace.startAfterSetup();
    if (setup && setup.code !== 'ok') return { ...setup, message: `worker.setup failed: ${setup.message}` };
    if (work.type === 'run') return runCommand(work.command, this.work);
    const protectedFolder = isInside(top, place.checkout.top) ? undefined : place.checkout.top;
    return runAgent(work, { top, scratch, protectedFolder }, this.work);
  }

  private async makeWorkspace({ checkout, base, runId, builtBy }: WorkspacePlace): Promise<Workspace> {
    const { executor, work, personsEnv: env } = this;
    const { own, workspace: top, ready } = this.folders;
    const store = executor.storeOf(checkout);
    const contents = await makeContents(
      store,
      { commit: base, checkout: checkout.top, top, env },
      {
        earlier: executor.spares.take(store.name, top),
        built: builtBy.map((task) => taskFolder(executor.folder, runId, task)),
        scratch: join(own, 'replaced'),
        signal: work.signal,
      },
    );
    work.env = workerEnv(environmentFor(contents, env, own), this.spec, work.cwd, executor);
    this.workspace = new Workspace(store, contents, own);
    writeFileSync(ready, '');
    // An earlier task may have deleted the working folder.
    mkdirSync(work.cwd, { recursive: true });
    return this.workspace;
  }

  /** Saves the changes and gives up the workspace. It runs however the work ended. */
  private async finalise(done: WorkOutcome): Promise<AttemptOutcome & WorkOutcome> {
    const { workspace } = this;
    const { result, fault }: Saved = workspace
      ? await saveChanges(
          workspace.top,
          this.oneAtATime(() => this.close(workspace, done)),
        )
      : {};
    if (fault) return { ...done, code: 'task_failed', message: fault };
    const deleted = discard(this.folders.own);
    // A stopped attempt must leave nothing behind when it ends. A normal result need not wait for the deletion.
    if (this.work.signal.aborted) await deleted;
    const notes = [done.message, this.stoppedNote(done), ...this.notes];
    return {
      ...done,
      message: notes.filter(Boolean).join('; ') || undefined,
      ...this.refusalEnding(done, result),
      result,
    };
  }

  private async close(workspace: Workspace, done: WorkOutcome): Promise<Commit> {
    const { spec, executor } = this;
    const { checkout, runId, hasFollowers } = spec.place as WorkspacePlace;
    this.workspace = undefined;
    const result = await workspace.capture();
    this.notes = notesOn(done, spec, workspace);
    if (hasFollowers && done.code === 'ok') await workspace.keepBuilt(taskFolder(executor.folder, runId, spec));
    executor.spares.keep(executor.storeOf(checkout).name, runId, workspace.top, workspace.contents.placed ?? new Map());
    return result;
  }

  // Names the commands that were stopped, since the agent's report may still say "the server is running".
  private stoppedNote({ leftRunning = [] }: WorkOutcome): string | undefined {
    const commands = [...new Set(leftRunning)].map((command) => this.work.log.redact(command));
    return commands.length > 0 ? `stopped what it left running: ${someOf(commands)}` : undefined;
  }

  // A host reports success even if it refused every call. With refusals and no changes, the attempt counts as denied.
  private refusalEnding({ code, refused = [], madeChanges }: WorkOutcome, result?: Commit): Partial<AttemptOutcome> {
    const { place, work } = this.spec;
    const hasChanged = place.type === 'workspace' ? result !== place.base : madeChanges;
    const isReadOnly = work.type === 'agent' && work.isReadOnly;
    if (code !== 'ok' || refused.length === 0 || hasChanged || isReadOnly) return {};
    return { code: 'permission_denied', message: `it changed nothing, and the host refused ${someOf(refused)}` };
  }
}
