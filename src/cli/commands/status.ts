import type { Command } from 'commander';
import { messageOf } from '../../common/errors';
import { oneLine, plainText } from '../../common/text/plain';
import { HOST_FACTS } from '../../config/hosts';
import type { Project } from '../../config/project';
import type { Settings } from '../../config/schema';
import { withExistingHistory } from '../../hook/history/history';
import { findResident } from '../../hook/resident/client';
import { type HookState, hookStates } from '../../hosts/install/hook-state';
import { REGISTRATIONS } from '../../hosts/registrations';
import { isBreakerOpen, liveViolations } from '../../policy/session';
import { jsonOption } from '../shared/arguments';
import { printLevel, projectHere, settingsOf } from '../shared/here';
import { colours, print, printJson, printWarning } from '../terminal/output';

const LISTED_SESSIONS = 100;
const PRINTED_SESSIONS = 10;
const MAX_SESSION_ID = 80;

interface SessionStatus {
  session_id: string;
  host: string;
  violations: number;
  breaker_open: boolean;
  last_seen: string;
}

export function define(command: Command): void {
  command.addOption(jsonOption()).action(printStatus);
}

async function printStatus({ json }: { json?: boolean }): Promise<void> {
  const project = projectHere();
  const { settings } = settingsOf(project);
  const hooks = hookStates(project, process.env).map((hook) => ({
    ...hook,
    caveat: REGISTRATIONS[hook.host].caveat?.(settings),
  }));
  const sessions = sessionsOf(project, settings);
  const pid = await findResident(process.env);
  if (json) {
    const resident = pid === undefined ? null : { pid };
    printJson({ enabled: settings.enabled, level: settings.level, project: project.root, hooks, resident, sessions });
    return;
  }
  print(`${settings.enabled ? colours.green('Enabled') : colours.yellow('Not enabled')} in ${plainText(project.root)}`);
  printLevel(settings);
  hooks.forEach(printHook);
  for (const caveat of new Set(hooks.flatMap((hook) => hook.caveat ?? []))) print(colours.yellow(caveat));
  if (hooks.length === 0) print('No assistant has the hook. Run: orchestrator install');
  print(`Resident process: ${pid === undefined ? 'not running' : `running, pid ${pid}`}`);
  for (const session of sessions.slice(0, PRINTED_SESSIONS)) printSession(session, settings);
}

function printHook({ host, file, fault }: HookState): void {
  const place = plainText(`${HOST_FACTS[host].title}, in ${file}`);
  print(fault ? colours.red(`Hook OFF: ${place}: ${plainText(fault)}. Run: orchestrator doctor`) : `Hook: ${place}`);
}

function sessionsOf(project: Project, settings: Settings): SessionStatus[] {
  try {
    const sessions = withExistingHistory(process.env, (history) =>
      history.sessionsOf(project, { limit: LISTED_SESSIONS }),
    );
    const now = Date.now();
    return (sessions ?? []).map(({ id, host, state, lastSeen }) => ({
      session_id: id,
      host,
      violations: liveViolations(state, settings, now).length,
      breaker_open: isBreakerOpen(state, settings, now),
      last_seen: new Date(lastSeen).toISOString(),
    }));
  } catch (error) {
    printWarning(messageOf(error));
    return [];
  }
}

function printSession({ session_id, violations, breaker_open }: SessionStatus, { thresholds }: Settings): void {
  const count = `${violations}/${thresholds.circuit_breaker_violations} violations`;
  const breaker = breaker_open ? colours.red('breaker open') : 'breaker closed';
  print(`Session ${oneLine(session_id, MAX_SESSION_ID)}: ${count}, ${breaker}`);
}
