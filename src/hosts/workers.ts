import type { Environment } from '../config/folders';
import { claudeWorker } from './claude/worker';
import { codexWorker } from './codex/worker';
import { copilotWorker } from './copilot/worker';
import { geminiWorker } from './gemini/worker';
import { HOST_NAMES, type HostName } from './hook-adapters';
import { opencodeWorker } from './opencode/worker';
import type { HostRules, WorkerAdapter } from './shared/worker/types';

export const WORKER_ADAPTERS: Record<HostName, WorkerAdapter> = {
  claude: claudeWorker,
  codex: codexWorker,
  copilot: copilotWorker,
  opencode: opencodeWorker,
  gemini: geminiWorker,
};

/** The person's rules for every host, for a job in `cwd`. */
export function readHostRules(
  cwd: string,
  top: string | undefined,
  env: Environment,
): Partial<Record<HostName, HostRules>> {
  return Object.fromEntries(HOST_NAMES.map((host) => [host, WORKER_ADAPTERS[host].readRules?.(cwd, top ?? cwd, env)]));
}
