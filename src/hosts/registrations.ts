import { claudeRegistration } from './claude/registration';
import type { HostName } from './hook-adapters';
import type { Registration } from './types';

export const REGISTRATIONS: Record<HostName, Registration> = { claude: claudeRegistration };
