import { claudeHealth } from './claude/health';
import type { HostHealth } from './health-types';
import type { HostName } from './hook-adapters';

/** What `doctor` knows of each host. One without an entry gets the general checks, and an empty test payload. */
export const HOST_HEALTH: Partial<Record<HostName, HostHealth>> = { claude: claudeHealth };
