import { isStrictJson } from '../../config/json-file';
import { hookEntries, TIMEOUT_SECONDS } from '../hook-entries';
import { USUAL_EVENTS } from '../hook-protocol';
import type { Registration } from '../types';
import { settingsFiles } from './settings';

export const claudeRegistration: Registration = {
  title: 'Claude Code',
  // Claude Code reads the main checkout's local settings from subfolders and linked worktrees too.
  file: (scope, project, env) => settingsFiles(project.root, env)[scope === 'user' ? 'user' : 'local'],
  ...hookEntries(Object.values(USUAL_EVENTS), TIMEOUT_SECONDS),
  whyIgnored: (text) =>
    isStrictJson(text)
      ? undefined
      : 'it has comments or trailing commas, and Claude Code runs no hooks from such a file',
  notes: [],
  isPersonalFile: true,
};

/** A job's worker needs the hook only for its tool calls. */
export const workerHookEntries = hookEntries(['PreToolUse'], TIMEOUT_SECONDS);
