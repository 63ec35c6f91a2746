import { claudeHealth } from './claude/health';
import { codexHealth } from './codex/health';
import { copilotHealth } from './copilot/health';
import type { HostHealth } from './health-types';
import type { HostName } from './hook-adapters';
import { opencodeHealth } from './opencode/health';

/** What `doctor` knows of each host. One without an entry gets the general checks, and an empty test payload. */
export const HOST_HEALTH: Partial<Record<HostName, HostHealth>> = {
  claude: claudeHealth,
  codex: codexHealth,
  copilot: copilotHealth,
  opencode: opencodeHealth,
};
