import type { Environment } from '../../common/environment';
import { isInside, realPath } from '../../common/files/paths';
import { HOST_NAMES, type HostName } from '../../config/hosts';
import type { Project } from '../../config/project';
import { hookCommand } from '../../hosts/install/command';
import { type HookFile, hookFiles } from '../../hosts/install/installed';
import { registerHook, unregisterHook } from '../../hosts/install/register';
import { REGISTRATIONS } from '../../hosts/registrations';
import { orElse } from '../../hosts/shared/or-else';
import { type Check, failed, passed, warned } from './check';
import { probeHook } from './probe';

// A command that is safe to run whoever wrote it, because it can only start the person's own `orchestrator`.
const PLAIN_COMMAND = /^orchestrator hook(?: --host \w+)?$/;

/** Checks each host's settings files, and runs the hook that they register. */
export async function checkHooks(project: Project, env: Environment): Promise<Check[]> {
  const byHost = HOST_NAMES.map((host) => ({ host, files: hookFiles(host, project, env) }));
  const checks = await Promise.all(byHost.map(({ host, files }) => checkHost(host, files, project, env)));
  if (byHost.some(({ files }) => files.some(({ commands }) => commands.length > 0))) return checks.flat();
  return [...checks.flat(), failed('hook', 'no assistant has the hook', 'orchestrator install')];
}

async function checkHost(host: HostName, files: HookFile[], project: Project, env: Environment): Promise<Check[]> {
  const unreadable = files.flatMap(({ fault }) => (fault ? failed(host, fault, 'Correct that file') : []));
  const registered = files.filter(({ commands }) => commands.length > 0);
  if (registered.length === 0) return unreadable;
  const runs = await Promise.all(registered.map((file) => checkRegistration(file, project, env)));
  const faults = REGISTRATIONS[host].faults?.(project, env) ?? [];
  const firstWorks = runs[0]?.status === 'ok' && faults.length === 0;
  return [
    ...unreadable,
    ...runs,
    ...registered.slice(1).map((extra) => doubleRegistration(registered[0] as HookFile, extra, firstWorks, env)),
    ...faults.map(({ problem, fix, isWarning }) => (isWarning ? warned : failed)(host, problem, fix)),
  ];
}

async function checkRegistration(hook: HookFile, project: Project, env: Environment): Promise<Check> {
  const { host, scope, file, commands } = hook;
  const [command = ''] = commands;
  const isCurrent = command === hookCommand(host);
  const install = `orchestrator install --host ${host}${scope === 'user' ? ' --user' : ''}`;
  const register = scope && ((): string => `registered the hook again in ${registerHook(host, scope, project, env)}`);
  const broken = (why: string): Check =>
    failed(host, `the hook in ${file} ${why}`, scope ? install : `Remove it, then run: ${install}`, register);

  if (!isCurrent && !PLAIN_COMMAND.test(command) && !isPersonsOwn(hook, project)) {
    return broken('was not run: it is not the command of this installation and this Node');
  }
  const fault = await probeHook(host, command, env);
  if (fault && isCurrent) {
    return failed(host, `the hook in ${file} does not answer: ${fault}`, 'Install the package again');
  }
  if (fault) return broken(`does not answer: ${fault}`);
  if (!isRegisteredOnce(hook, command)) return broken('is not registered exactly once for each event');
  return passed(host, `the hook in ${file} answers a test call`);
}

// A file in the project may have come with a clone, and its command may only look like ours.
function isPersonsOwn({ scope, file }: HookFile, { root, checkout }: Project): boolean {
  return scope === 'user' && ![root, checkout].some((folder) => isInside(realPath(file), folder));
}

function isRegisteredOnce({ host, file, text }: HookFile, command: string): boolean {
  return orElse(() => REGISTRATIONS[host].add(text, file, command) === text, false);
}

function doubleRegistration(first: HookFile, extra: HookFile, firstWorks: boolean, env: Environment): Check {
  const { host, scope, file } = extra;
  const detail = `the hook is registered twice, in ${first.file} and in ${file}`;
  if (!scope) return failed(host, detail, 'Remove it from one of them');
  const repair = (): string => {
    unregisterHook(extra, env);
    return `removed the second registration, from ${file}`;
  };
  return failed(host, detail, `orchestrator uninstall --host ${host}`, firstWorks ? repair : undefined);
}
