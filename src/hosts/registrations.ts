import type { HostName } from '../config/hosts';
import { claudeRegistration } from './claude/registration';
import { codexRegistration } from './codex/registration';
import { copilotRegistration } from './copilot/registration';
import { geminiRegistration } from './gemini/registration';
import { opencodeRegistration } from './opencode/registration';
import type { Registration } from './shared/types';

/** How the hook is installed and checked on each host. */
export const REGISTRATIONS: Record<HostName, Registration> = {
  claude: claudeRegistration,
  codex: codexRegistration,
  copilot: copilotRegistration,
  opencode: opencodeRegistration,
  gemini: geminiRegistration,
};
