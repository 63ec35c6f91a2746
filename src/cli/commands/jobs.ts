import { type Command, Option } from 'commander';
import prettyMs from 'pretty-ms';
import { jobPath } from '../../client/client';
import { isInside } from '../../common/files/paths';
import { oneLine, plainText } from '../../common/text/plain';
import type { ApplyReply, JobChanges, JobList, JobLogs, JobStatus, JobTree, Pruned } from '../../contract/job-schemas';
import { someOf } from '../../contract/wording';
import type { Which } from '../../jobs/engine/changes/changes';
import { connectToCoordinator } from '../shared/api';
import { jsonOption, numberOption, requirePartner, type Subcommands } from '../shared/arguments';
import { type FollowOptions, followJob } from '../shared/follow';
import { projectHere } from '../shared/here';
import { fullResult } from '../terminal/job-summary';
import { drawMermaid, drawTree } from '../terminal/job-tree';
import { colours, counted, print, printJson, printWarning } from '../terminal/output';

interface Json {
  json?: boolean;
}

type ListedChange = JobChanges['changes'][number];

const HERE = ['--here', "write to this checkout of the repository, not to the job's own"] as const;
const DEFAULT_WIDTH = 120;
const MIN_TITLE = 20;

export const subcommands: Subcommands<'jobs'> = {
  list: (command) =>
    command
      .addOption(jsonOption())
      .option('--all', 'list the jobs of every project')
      .addOption(numberOption('--limit <n>', 'how many jobs to list', { min: 1, max: 200 }))
      .option('--cursor <id>', 'start after this job')
      .action(list),
  show: (command) => onJob(command).action(show),
  wait: (command) => onJob(command).action(wait),
  tree: (command) =>
    onJob(command)
      .addOption(
        new Option('--format <format>', 'how to draw it')
          .choices(['text', 'mermaid'])
          .default('text')
          .conflicts('json'),
      )
      .action(tree),
  logs: (command) => onJobOrTask(command).action(logs),
  cancel: (command) => onJob(command).action(cancel),
  retry: (command) => onJob(command).option('--detach', "don't wait").action(retry),
  diff: (command) => onJobOrTask(command).action(diff),
  apply: (command) =>
    onJobOrTask(command)
      .option(...HERE)
      .action(apply),
  undo: (command) =>
    onJob(command)
      .option(...HERE)
      .action(undo),
  discard: (command) => onJob(command).action(discard),
  prune: (command) =>
    command
      .addOption(jsonOption())
      .addOption(
        numberOption('--older-than <days>', 'only runs older than this', { min: 0, max: 1e6, isFractional: true }),
      )
      .option('--unapplied', 'also runs whose changes were never applied')
      .action(prune),
};

function onJob(command: Command): Command {
  return command.argument('<id>').addOption(jsonOption());
}

function onJobOrTask(command: Command): Command {
  return requirePartner(onJob(command), '--attempt', '--task')
    .option('--task <id>', 'only this task')
    .addOption(numberOption('--attempt <n>', 'only this attempt, with --task', { min: 1, max: 1e6 }));
}

async function list({ json, all, ...page }: Json & { all?: boolean; limit?: number; cursor?: string }): Promise<void> {
  const api = await connectToCoordinator();
  const folder = all || !api.origin.cwd ? undefined : projectHere().checkout;
  const result = await api.get<JobList>('/jobs', { ...page, folder });
  if (json) return printJson(result);
  if (result.jobs.length === 0)
    print(all ? 'No jobs yet.' : 'No jobs in this project yet. --all lists the jobs of every project.');
  for (const { job_id, status, code, created_at, title, changes } of result.jobs) {
    const age = prettyMs(Math.max(1000, Date.now() - Date.parse(created_at)), { compact: true }).padStart(4);
    const unapplied = changes?.count && !changes.applied && !changes.discarded ? '(unapplied) ' : '';
    const start = `${job_id}  ${age} ago  ${(status === 'failed' ? String(code) : status).padEnd(17)}  ${unapplied}`;
    print(start + oneLine(title, Math.max(MIN_TITLE, width() - start.length)));
  }
  if (result.next_cursor) print(colours.dim(`Older ones: --cursor ${result.next_cursor}`));
}

async function show(id: string, { json }: Json): Promise<void> {
  const job = await (await connectToCoordinator()).getResults(id);
  return json ? printJson(job) : print(fullResult(job));
}

async function wait(id: string, options: FollowOptions): Promise<void> {
  await followJob(await connectToCoordinator(), Promise.resolve(id), options);
}

async function tree(id: string, { json, format }: Json & { format: string }): Promise<void> {
  const job = await (await connectToCoordinator()).get<JobTree>(jobPath(id, 'tree'));
  if (json) printJson(job);
  else print(format === 'mermaid' ? drawMermaid(job) : drawTree(job, width()));
}

async function logs(id: string, { json, ...which }: Json & Which): Promise<void> {
  const result = await (await connectToCoordinator()).get<JobLogs>(jobPath(id, 'logs'), which);
  if (json) return printJson(result);
  for (const { task_id, attempt, code, text } of result.logs) {
    print(colours.bold(`== task ${task_id}, attempt ${attempt}: ${code ?? 'running'}`));
    if (text) print(plainText(text).trimEnd());
  }
}

async function cancel(id: string, { json }: Json): Promise<void> {
  const job = await (await connectToCoordinator()).cancelJob(id);
  return json
    ? printJson(job)
    : print(job.code === 'cancelled' ? `Job ${id} is cancelled.` : `Job ${id} had already ended: ${job.code}.`);
}

async function retry(id: string, options: FollowOptions): Promise<void> {
  const api = await connectToCoordinator();
  const retrying = api.post<{ conflicts: string[] }>(jobPath(id, 'retry'), { env: api.origin.env });
  const starting = retrying.then(({ conflicts }) => {
    if (conflicts.length > 0)
      printWarning(`the job continues from its old files, as its finished work clashes with your ${someOf(conflicts)}`);
    return id;
  });
  await followJob(api, starting, { ...options, ownsJob: true });
}

async function diff(id: string, { json, ...which }: Json & Which): Promise<void> {
  const api = await connectToCoordinator();
  if (which.task !== undefined) {
    const patch = await api.patch(id, which);
    return json ? printJson({ job_id: id, patch: patch.toString() }) : writePatch(patch);
  }
  const { changes } = await api.get<JobChanges>(jobPath(id, 'changes'));
  // For a job that works in place, this request fails with the message that explains why there is no patch.
  if (changes.length === 0) await api.patch(id, {});
  const listed = [];
  for (const change of changes) {
    const patch = await api.patch(change.job_id, {
      task: change.task_id ?? undefined,
      attempt: change.attempt ?? undefined,
    });
    if (json) listed.push({ ...change, patch: patch.toString() });
    else writePatch(Buffer.concat([Buffer.from(noteOn(change, id)), patch]));
  }
  if (json) printJson({ job_id: id, changes: listed });
}

async function apply(id: string, { json, ...which }: Json & Which & { here?: boolean }): Promise<void> {
  const api = await connectToCoordinator();
  const result = await api.apply(id, which);
  if (json) return printJson(result);
  if (result.files.length > 0) return print(`Applied ${writtenText(result)}`);
  print('There is nothing to apply.');
  if (which.task !== undefined) return;
  const { changes } = await api.get<JobChanges>(jobPath(id, 'changes'));
  for (const change of changes) if (change.kept_apart && !change.applied) print(keptApartNote(change));
}

async function undo(id: string, { json, here }: Json & { here?: boolean }): Promise<void> {
  const api = await connectToCoordinator();
  const result = await api.post<ApplyReply>(jobPath(id, 'undo'), { ...api.origin, here });
  if (json) printJson(result);
  else
    print(
      result.files.length > 0
        ? `Took back the changes to ${writtenText(result)}`
        : 'Your tree has none of its changes left.',
    );
}

function writtenText({ files, folder }: ApplyReply): string {
  const place =
    isInside(process.cwd(), folder) && isInside(folder, projectHere().checkout) ? '' : ` in ${plainText(folder)}`;
  return `${counted(files.length, 'file')}${place}: ${someOf(files)}`;
}

async function discard(id: string, { json }: Json): Promise<void> {
  const job = await (await connectToCoordinator()).post<JobStatus>(jobPath(id, 'discard'));
  return json
    ? printJson(job)
    : print(`The changes of job ${id} are discarded. They can be applied until it is pruned.`);
}

async function prune({
  json,
  olderThan,
  unapplied,
}: Json & { olderThan?: number; unapplied?: boolean }): Promise<void> {
  const result = await (await connectToCoordinator()).post<Pruned>('/prune', { older_than_days: olderThan, unapplied });
  if (json) return printJson(result);
  print(`Removed ${counted(result.removed.length, 'run')}.`);
  if (result.kept_unapplied.length > 0)
    print(`Kept for their unapplied changes (--unapplied removes them): ${someOf(result.kept_unapplied)}`);
}

function noteOn(change: ListedChange, id: string): string {
  if (change.kept_apart) return `# ${keptApartNote(change)}\n`;
  return change.job_id === id ? '' : `# From job ${change.job_id}, which this one builds on.\n`;
}

function keptApartNote({ job_id, task_id, code }: ListedChange): string {
  const command = `orchestrator jobs apply ${job_id}${task_id === null ? '' : ` --task '${task_id}'`}`;
  return `Kept apart, as this work ended with ${code}. To take it anyway: ${command}`;
}

// A pipe gets the exact bytes. A terminal gets them without control characters, which it would act on.
function writePatch(patch: Buffer): void {
  process.stdout.write(process.stdout.isTTY ? plainText(patch.toString()) : patch);
}

function width(): number {
  return process.stdout.columns ?? DEFAULT_WIDTH;
}
