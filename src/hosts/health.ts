import type { HostName } from '../config/hosts';
import { claudeHealth } from './claude/health';
import { codexHealth } from './codex/health';
import { copilotHealth } from './copilot/health';
import { geminiHealth } from './gemini/health';
import { opencodeHealth } from './opencode/health';
import type { HostHealth } from './shared/health-types';

/** What `doctor` knows of each host. */
export const HOST_HEALTH: Record<HostName, HostHealth> = {
  claude: claudeHealth,
  codex: codexHealth,
  copilot: copilotHealth,
  opencode: opencodeHealth,
  gemini: geminiHealth,
};
