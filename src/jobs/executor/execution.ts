import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import pLimit from 'p-limit';
import { messageOf } from '../../common/errors';
import { isInside } from '../../common/files/paths';
import { PRIVATE_FOLDER } from '../../common/files/private';
import { truncate } from '../../common/text/plain';
import type { Change, Commit } from '../../contract/changes';
import type { AttemptContext, AttemptOutcome, AttemptSpec, RunningAttempt } from '../../contract/dispatcher';
import { someOf } from '../../contract/wording';
import { Workspace } from '../workspace/workspace';
import { type AttemptFolders, attemptFolders, discard } from './attempt-folders';
import { AttemptLog } from './attempt-log';
import type { Executor } from './executor';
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
  private ignoredAfterSetup: string[] = [];
  /** Runs snapshots, merges of child jobs' changes and the final capture one at a time. */
  private readonly oneAtATime = pLimit(1);
  private readonly folders: AttemptFolders;
  private readonly work: WorkContext;

  constructor(
    private readonly spec: AttemptSpec,
    { env: baseEnv, signal, report }: AttemptContext,
    private readonly executor: Executor,
  ) {
    const { place, marker } = spec;
    this.folders = attemptFolders(executor.folder, spec.id);
    const cwd = place.type === 'in-place' ? place.cwd : join(this.folders.workspace, place.checkout.prefix);
    const env = workerEnv(baseEnv, spec, cwd, executor);
    const onEdit = (paths: string[]): void => this.workspace?.include(paths);
    const log = new AttemptLog({ ...env, ...(spec.work.type === 'agent' && spec.work.setup?.env) }, report);
    this.work = { cwd, env, marker, signal, report, onEdit, watchdog: executor.watchdog, log };
    this.outcome = this.run();
  }

  snapshot(): Promise<Commit> {
    return this.oneAtATime(() => this.openWorkspace().capture());
  }

  async absorb(change: Change): Promise<string[]> {
    const absorbed = await this.oneAtATime(() => this.openWorkspace().absorb(change));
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
    const { cwd, signal, report } = this.work;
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
    this.workspace = await Workspace.create(this.executor.storeOf(place.checkout), place.base, top, signal);
    writeFileSync(this.folders.ready, '');
    // Git stores no empty folders, so the working folder may be missing from the workspace.
    mkdirSync(cwd, { recursive: true });
    const setup = place.setup ? await runCommand(place.setup, { ...this.work, cwd: top }) : undefined;
    if (setup && setup.code !== 'ok') return { ...setup, message: `worker.setup failed: ${setup.message}` };
    if (setup) this.ignoredAfterSetup = await this.workspace.ignored();
    if (work.type === 'run') return runCommand(work.command, this.work);
    const protectedFolder = isInside(top, place.checkout.top) ? undefined : place.checkout.top;
    return runAgent(work, { top, scratch, protectedFolder }, this.work);
  }

  /** Saves the changes and removes the workspace. It runs however the work ended. */
  private async finalise(done: WorkOutcome): Promise<AttemptOutcome & WorkOutcome> {
    const { workspace } = this;
    let ignored: string[] = [];
    const capture = async (open: Workspace): Promise<Commit> => {
      this.workspace = undefined;
      const result = await open.capture();
      if (done.code === 'ok' && result === open.base) ignored = await open.ignored();
      return result;
    };
    const { result, fault }: Saved = workspace
      ? await saveChanges(workspace, () => this.oneAtATime(capture, workspace))
      : {};
    if (fault) return { ...done, code: 'task_failed', message: fault };
    const deleted = discard(this.folders.own);
    // A stopped attempt must leave nothing behind when it ends. A normal result need not wait for the deletion.
    if (this.work.signal.aborted) await deleted;
    const message = [done.message, this.stoppedNote(done), this.ignoredNote(ignored)].filter(Boolean).join('; ');
    return { ...done, message: message || undefined, ...this.refusalEnding(done, result), result };
  }

  // Names the commands that were stopped, since the agent's report may still say "the server is running".
  private stoppedNote({ leftRunning = [] }: WorkOutcome): string | undefined {
    const commands = [...new Set(leftRunning)].map((command) => this.work.log.redact(command));
    return commands.length > 0 ? `stopped what it left running: ${someOf(commands)}` : undefined;
  }

  // Names the ignored files that the worker wrote, since "no changes" alone would hide that they are lost.
  private ignoredNote(ignored: string[]): string | undefined {
    const before = new Set(this.ignoredAfterSetup);
    const { work } = this.spec;
    const copied = (work.type === 'agent' && work.setup?.ignoredFiles) || [];
    const written = ignored.filter((name) => !before.has(name) && !copied.some(({ path }) => isInside(path, name)));
    return written.length > 0 ? `not kept, as git ignores it: ${someOf(written)}` : undefined;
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
