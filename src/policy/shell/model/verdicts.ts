import type { LookupKind, SubagentRole, Verdict } from './types';

/** A verdict for a call that the main agent may always make. */
export function allowed(reason: string): Verdict {
  return { class: 'allowed', reason };
}

/** A verdict for reading without changing anything. */
export function lookup(kind: LookupKind, reason: string): Verdict {
  return { class: 'single-lookup', reason, kind };
}

/** A verdict for work that the main agent should delegate. */
export function blocked(reason: string, role: SubagentRole = 'general'): Verdict {
  return { class: 'blocked', reason, role };
}

export const HOUSEKEEPING = allowed('is shell housekeeping');
export const FILTERS = allowed('only filters its input');
export const VERSION = allowed('only prints a version');
export const GIT_REPORT = allowed('only reports on the repository');
export const OWN_COMMAND = allowed("is one of the orchestrator's own commands");

export const READS = lookup('read', 'reads a file');
export const HELP = lookup('read', "reads a tool's help");
export const SEARCHES = lookup('search', 'searches files');
export const LISTS = lookup('list', 'lists files');
export const INSPECTS = lookup('list', 'inspects the system');
export const QUERIES = lookup('remote', 'queries a service or a package tool');

export const WRITES = blocked('writes a file', 'coder');
export const EDITS = blocked('edits a file in place', 'coder');
export const DELETES = blocked('deletes files', 'coder');
export const FORMATS = blocked('runs a formatter', 'coder');
export const TESTS = blocked('runs tests', 'tester');
export const LINTS = blocked('runs a linter or a checker', 'tester');
export const BUILDS = blocked('runs a build', 'builder');
export const INSTALLS = blocked('installs or changes packages', 'builder');
export const RUNS_CODE = blocked('runs a script or inline code');
export const RUNS_TASK = blocked('runs a task of the project');
export const RUNS_PROGRAM = blocked('runs another program');
export const CHANGES_REPOSITORY = blocked('changes the repository');
export const CHANGES_REMOTE = blocked('can change a service');
export const CHANGES_SYSTEM = blocked('can change the system');

/** The first blocked verdict, else the first lookup, else the first allowed one. */
export function strictest(verdicts: Verdict[]): Verdict {
  return (
    verdicts.find((verdict) => verdict.class === 'blocked') ??
    verdicts.find((verdict) => verdict.class === 'single-lookup') ??
    verdicts[0] ??
    allowed('does nothing')
  );
}
