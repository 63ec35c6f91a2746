import { hookEntries } from '../hook-entries';
import type { Registration } from '../types';
import { HOOK_EVENTS } from './hook';
import { settingsFiles } from './settings';

const TIMEOUT_SECONDS = 30;

export const claudeRegistration: Registration = {
  title: 'Claude Code',
  // Claude Code reads the main checkout's local settings from subfolders and linked worktrees too.
  file: (scope, project, env) => settingsFiles(project.root, env)[scope === 'user' ? 'user' : 'local'],
  ...hookEntries(HOOK_EVENTS, TIMEOUT_SECONDS),
  notes: [],
};

/** A job's worker needs the hook only for its tool calls. */
export const workerHookEntries = hookEntries(['PreToolUse'], TIMEOUT_SECONDS);
