import { type Command, Option } from 'commander';
import { messageOf, UserError } from '../../common/errors';
import { parseJsonText, readTextFile } from '../../common/files/json-file';
import { MAX_BODY_BYTES } from '../../config/api-access';
import { setValueAt } from '../../config/keys';
import { LIMITS, MAX_DEPTH } from '../../config/limits';
import type { JobConfig, TaskInput } from '../../contract/submission';
import { countApprovedDelegation } from '../../hook/history/approved-delegation';
import { connectToCoordinator, isInJob } from '../shared/api';
import { hostOption, jsonOption, numberOption } from '../shared/arguments';
import { type FollowOptions, followJob } from '../shared/follow';
import { projectHere } from '../shared/here';
import { printWarning } from '../terminal/output';

interface DelegateOptions extends FollowOptions, Pick<JobConfig, 'agent' | 'model'> {
  tasks?: string;
  plan?: boolean;
  inPlace?: boolean;
  readOnly?: boolean;
  allow?: string[];
  session?: string;
  idempotencyKey?: string;
}

/** The flags that set a job's limits, by their dotted keys in the job's config. */
const LIMIT_OPTIONS = new Map(
  [...LIMITS].map(([key, limit]) => [key, numberOption(`${limit.flag} <n>`, `${limit.help} (${key})`, limit)]),
).set('current_depth', numberOption('--current-depth <n>', 'the depth to start at', { min: 0, max: MAX_DEPTH }));

export function define(command: Command): void {
  command
    .argument('<request>', 'what to do; - reads it from standard input')
    .option('--tasks <file>', 'a JSON list of tasks')
    .option('--plan', 'have a read-only agent split the request')
    .addOption(hostOption('--agent <host>', 'the assistant that does the work'))
    .option('--model <model>', "the agents' model")
    .option('--allow <rule>', 'let agents also do this, such as "Bash(npm test:*)"; repeatable', collect)
    .option('--read-only', 'agents may only read')
    .option('--in-place', 'work in this folder itself, not in workspaces')
    .addOption(new Option('--apply', 'bring the changes into your tree if the job completes').conflicts('detach'))
    .option('--detach', "print the job's id and don't wait")
    .addOption(jsonOption())
    .addOption(new Option('--session <id>').hideHelp())
    .addOption(new Option('--idempotency-key <key>').hideHelp());
  for (const option of LIMIT_OPTIONS.values()) command.addOption(option.helpGroup('Limits:'));
  command.action(delegate);
}

/** Submits a job from the command line, and follows it. */
async function delegate(typed: string, options: DelegateOptions, command: Command): Promise<void> {
  const request = typed === '-' ? await readRequest() : typed;
  const tasks = options.tasks === undefined ? undefined : readTasks(options.tasks);
  const api = await connectToCoordinator();
  const config: JobConfig = {
    cwd: api.origin.cwd,
    umask: api.origin.cwd ? process.umask() : undefined,
    enable_ai_analysis: options.plan,
    in_place: options.inPlace,
    read_only: options.readOnly,
    agent: options.agent,
    model: options.model,
    allowed_tools: options.allow,
    session_id: options.session,
  };
  for (const [key, option] of LIMIT_OPTIONS) setValueAt(config, key, command.getOptionValue(option.attributeName()));
  const { idempotencyKey } = options;
  const starting = api.submitJob(request, { tasks, config, env: api.origin.env, idempotencyKey });
  if (!isInJob()) void starting.then(recordApproval, () => undefined);
  await followJob(api, starting, { ...options, ownsJob: true });
}

function recordApproval(): void {
  try {
    countApprovedDelegation(projectHere(), process.env);
  } catch (error) {
    printWarning(messageOf(error));
  }
}

async function readRequest(): Promise<string> {
  let request = '';
  for await (const text of process.stdin.setEncoding('utf8')) {
    request += text;
    if (request.length > MAX_BODY_BYTES) throw new UserError('the request is over the limit of 1 MiB');
  }
  return request;
}

// Checks only that the file holds a list. The coordinator validates each task.
function readTasks(file: string): TaskInput[] {
  const content = readTextFile(file);
  if (content === undefined) throw new UserError(`--tasks: there is no file ${file}`);
  const tasks = parseJsonText(content, file);
  if (!Array.isArray(tasks)) throw new UserError(`${file} must hold a JSON list of tasks`);
  return tasks;
}

function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}
