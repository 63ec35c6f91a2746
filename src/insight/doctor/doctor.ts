import { engines } from '../../../package.json';
import type { Environment } from '../../common/environment';
import { messageOf } from '../../common/errors';
import { oneLine } from '../../common/text/plain';
import { DEFAULT_HOST, HOST_FACTS, installHint } from '../../config/hosts';
import { describeProblem, type LoadedSettings, loadSettings } from '../../config/layers';
import type { Project } from '../../config/project';
import type { Settings } from '../../config/schema';
import { withExistingHistory } from '../../hook/history/history';
import { unknownTools } from '../../hook/history/tallies';
import { type Check, failed, passed, warned } from './check';
import { checkDatabases } from './databases';
import { checkHooks } from './hooks';
import { runBriefly } from './run';

/** The report of `doctor`. */
export interface Diagnosis {
  ok: boolean;
  checks: Check[];
  unknown_tools: { tool: string; calls: number }[];
  /** The repairs that `--fix` tried, and whether each worked. */
  repairs: { name: string; done: boolean; detail: string }[];
}

const MAX_UNKNOWN_TOOLS = 50;
const MAX_VERSION = 200;

/** Runs every check. With `fix`, it repairs what it can and reports how things stand afterwards. */
export async function diagnose(project: Project, env: Environment, fix: boolean): Promise<Diagnosis> {
  const repairs: Diagnosis['repairs'] = [];
  const tried = new Set<string>();
  for (;;) {
    const checks = await runChecks(project, env);
    // Check again after each repair, because one repair can make another safe or unnecessary.
    const next = fix && checks.find(({ repair, detail }) => repair && !tried.has(detail));
    if (!next) {
      const isReadable = checks.some(({ name, status }) => name === 'history' && status === 'ok');
      const unknown = isReadable && withExistingHistory(env, (history) => unknownTools(history, MAX_UNKNOWN_TOOLS));
      return { ok: checks.every(({ status }) => status !== 'failed'), checks, unknown_tools: unknown || [], repairs };
    }
    tried.add(next.detail);
    repairs.push(await attemptRepair(next));
  }
}

async function attemptRepair({ name, repair }: Check): Promise<Diagnosis['repairs'][number]> {
  try {
    return { name, done: true, detail: String(await repair?.()) };
  } catch (error) {
    return { name, done: false, detail: messageOf(error) };
  }
}

async function runChecks(project: Project, env: Environment): Promise<Check[]> {
  const loaded = loadSettings(project, env);
  const databases = checkDatabases(env);
  const [hooks, worker] = await Promise.all([checkHooks(project, env), checkWorker(loaded.settings, env)]);
  return [checkNode(), ...databases, ...checkSettings(loaded, project), ...checkEnvironment(env), ...hooks, worker];
}

function checkNode(): Check {
  const oldest = engines.node.replace('>=', '');
  const { node } = process.versions;
  if (node.localeCompare(oldest, 'en', { numeric: true }) >= 0) return passed('node', `Node ${node}`);
  return failed('node', `Node ${node} is too old`, `Install Node ${oldest} or later, then the package again`);
}

function checkSettings({ settings, problems, untrusted }: LoadedSettings, project: Project): Check[] {
  const checks = problems.map((problem) =>
    problem.leftOut === 'unknown key'
      ? warned('settings', describeProblem(problem), 'Correct or remove that setting')
      : failed('settings', describeProblem(problem), `Correct or remove that ${problem.leftOut}`),
  );
  if (untrusted.length > 0) {
    const detail = `the team's file cannot set ${untrusted.join(', ')}`;
    checks.push(warned('settings', detail, 'If you want it, run: orchestrator config set KEY VALUE'));
  }
  return [
    ...checks,
    settings.enabled
      ? passed('settings', `enabled in ${project.root}, at level ${settings.level}`)
      : warned('settings', `not enabled in ${project.root}, so every call passes`, 'orchestrator enable'),
  ];
}

function checkEnvironment({ ORCHESTRATOR_DISABLED, ORCHESTRATOR_ROLE }: Environment): Check[] {
  const off = (name: string): Check =>
    failed('shell', `${name} switches the hook off for an assistant that is started from here`, `unset ${name}`);
  return [
    ...(ORCHESTRATOR_DISABLED === '1' ? [off('ORCHESTRATOR_DISABLED')] : []),
    ...(ORCHESTRATOR_ROLE === 'worker' ? [off('ORCHESTRATOR_ROLE')] : []),
  ];
}

async function checkWorker({ worker, delegation }: Settings, env: Environment): Promise<Check> {
  const { agent = DEFAULT_HOST } = worker;
  const { program } = HOST_FACTS[agent];
  const run = await runBriefly(program, ['--version'], { cwd: '/', env, input: '' });
  if (!run.failed) return passed('worker', `${program} runs: ${oneLine(run.stdout, MAX_VERSION)}`);
  const why =
    run.code === 'ENOENT'
      ? 'is not on PATH'
      : `fails (${oneLine(run.stderr || String(run.shortMessage), MAX_VERSION)})`;
  // The hook works without this program, so its absence is a failure only if the settings ask for jobs.
  const isNeeded = worker.agent !== undefined || delegation.route === 'jobs' || run.code !== 'ENOENT';
  return (isNeeded ? failed : warned)('worker', `${program} ${why}, so jobs cannot start agents`, installHint(agent));
}
