import type { HostName } from '../config/hosts';
import { claudeHook } from './claude/hook';
import { codexHook } from './codex/hook';
import { copilotHook } from './copilot/hook';
import { geminiHook } from './gemini/hook';
import { opencodeHook } from './opencode/hook';
import type { HookAdapter } from './shared/types';

/** The hosts. Only what a hook call needs is listed here, to keep its bundle small. */
export const HOOK_ADAPTERS = {
  claude: claudeHook,
  codex: codexHook,
  copilot: copilotHook,
  opencode: opencodeHook,
  gemini: geminiHook,
} satisfies Record<HostName, HookAdapter>;
