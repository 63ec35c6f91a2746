import type { Environment } from '../common/environment';
import { HOST_NAMES, type HostName } from '../config/hosts';
import type { HostRules } from '../contract/agent-work';
import { claudeWorker } from './claude/worker';
import { codexWorker } from './codex/worker';
import { copilotWorker } from './copilot/worker';
import { geminiWorker } from './gemini/worker';
import { opencodeWorker } from './opencode/worker';
import type { WorkerAdapter } from './shared/worker/types';

/** How each host runs as a job's worker. */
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
