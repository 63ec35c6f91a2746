import type { Environment } from '../common/environment';
import { isInside } from '../common/files/paths';
import { loadSettings } from '../config/layers';
import { findProject } from '../config/project';
import type { Level } from '../config/schema';
import { type History, withExistingHistory } from '../hook/history/history';
import { hookStates } from '../hosts/install/hook-state';
import { foldersOfRunningJobs } from '../jobs/ledger/reports';
import { isBreakerOpen, liveViolations, NEW_SESSION, turnLevel } from '../policy/session';

/** What a status line shows. */
export interface Glance {
  enabled: boolean;
  /** Whether the hook is registered, with no known fault that keeps the host from running it. */
  hook_on: boolean;
  level: Level;
  violations: number;
  violation_limit: number;
  breaker_open: boolean;
  running_jobs: number;
  /** Whether a settings file or a database could not be read, so that the rest may be wrong. */
  has_fault: boolean;
}

/** The state of a session or, without an id, of the project's latest session. Starts no process and creates no file. */
export function glanceAt(cwd: string, sessionId: string | undefined, env: Environment): Glance {
  let hasFault = false;
  const attempt = <Result>(read: () => Result): Result | undefined => {
    try {
      return read();
    } catch {
      hasFault = true;
      return undefined;
    }
  };
  const here = findProject(cwd, env);
  const findSession = (history: History) =>
    sessionId === undefined ? history.sessionsOf(here, { limit: 1 })[0] : history.session(sessionId);
  const session = attempt(() => withExistingHistory(env, findSession));
  // As in the hook, a session stays in its project even if it changes folder.
  const project = session && session.project.root !== here.root ? session.project : here;
  const { settings, problems } = loadSettings(project, env);
  const state = (settings.enabled && session?.state) || NEW_SESSION;
  const jobFolders = attempt(() => foldersOfRunningJobs(env)) ?? [];
  // Only Claude Code asks for a session's status line.
  const hooks = attempt(() => hookStates(project, env, sessionId === undefined ? undefined : ['claude'])) ?? [];
  const now = Date.now();
  return {
    enabled: settings.enabled && env.ORCHESTRATOR_DISABLED !== '1',
    hook_on: hooks.some(({ fault }) => !fault),
    level: turnLevel(state, settings),
    violations: liveViolations(state, settings, now).length,
    violation_limit: settings.thresholds.circuit_breaker_violations,
    breaker_open: isBreakerOpen(state, settings, now),
    running_jobs: jobFolders.filter((folder) => isInside(folder, project.root) || isInside(folder, project.checkout))
      .length,
    has_fault: hasFault || problems.some(({ leftOut }) => leftOut !== 'unknown key'),
  };
}
