import { addAbortSignal } from 'node:stream';
import { text } from 'node:stream/consumers';
import { isatty } from 'node:tty';
import type { Command } from 'commander';
import { limitConnections } from '../../common/sqlite/database';
import { truncate } from '../../common/text/plain';
import { statusLineCaller } from '../../hosts/claude/status-line';
import { type Glance, glanceAt } from '../../insight/glance';
import { jsonOption } from '../shared/arguments';
import { counted, print, printJson, terminalWidth } from '../terminal/output';

const INPUT_WAIT_MS = 1000;
const LOCK_WAIT_MS = 100;
const FAULT = 'run orchestrator doctor';

export function define(command: Command): void {
  command.addOption(jsonOption()).action(printStatusLine);
}

/** Prints the status line. It never throws, or the host would show an error or a blank after every message. */
async function printStatusLine({ json }: { json?: boolean }): Promise<void> {
  limitConnections({ busyTimeoutMs: LOCK_WAIT_MS });
  try {
    const { cwd = '.', sessionId } = statusLineCaller(await readInput());
    const glance = glanceAt(cwd, sessionId, process.env);
    if (json) printJson(glance, 0);
    else print(lineOf(glance));
  } catch {
    print(json ? JSON.stringify({ has_fault: true }) : FAULT);
  }
}

async function readInput(): Promise<string> {
  return isatty(0) ? '' : text(addAbortSignal(AbortSignal.timeout(INPUT_WAIT_MS), process.stdin)).catch(() => '');
}

function lineOf(glance: Glance): string {
  const { enabled, hook_on, level, violations, violation_limit, breaker_open, running_jobs, has_fault } = glance;
  const isOn = enabled && hook_on;
  const count = `${violations}/${violation_limit}`;
  const jobs = counted(running_jobs, 'job');
  // Each part has a long form, and a short form for a narrow terminal.
  const parts = [
    isOn ? [`orchestrator ${level}`, level] : ['orchestrator off', 'off'],
    isOn && [`${count} violations`, count],
    isOn && (breaker_open ? ['breaker OPEN', 'OPEN'] : ['breaker closed', '']),
    enabled && !hook_on && ['no working hook', 'no hook'],
    running_jobs > 0 && [`${jobs} running`, jobs],
    (has_fault || (enabled && !hook_on)) && [FAULT, 'fault'],
  ].filter((part) => part !== false);
  const full = parts.map(([long]) => long).join(' · ');
  const brief = parts.flatMap(([, short]) => short || []).join(' ');
  return full.length <= terminalWidth() ? full : truncate(brief, terminalWidth());
}
