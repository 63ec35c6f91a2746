import type { HostName } from '../config/hosts';
import { claudeHook } from './claude/hook';
import { codexHook } from './codex/hook';
import { copilotHook } from './copilot/hook';
import { geminiHook } from './gemini/hook';
import { opencodeHook } from './opencode/hook';
import type { HookAdapter } from './shared/types';

/** How each host talks to the hook. Installing and workers have separate lists, to keep the hook's bundle small. */
export const HOOK_ADAPTERS = {
  claude: claudeHook,
  codex: codexHook,
  copilot: copilotHook,
  opencode: opencodeHook,
  gemini: geminiHook,
} satisfies Record<HostName, HookAdapter>;
