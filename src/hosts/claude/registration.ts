import { hookEntries, TIMEOUT_SECONDS } from '../shared/hook-entries';
import { USUAL_EVENTS } from '../shared/hook-protocol';
import type { Registration } from '../shared/types';
import { claudeHealth } from './health';
import { settingsFiles } from './settings';
import { whyIgnored } from './settings-schema';

export const claudeRegistration: Registration = {
  // Claude Code reads the main checkout's local settings from subfolders and linked worktrees too.
  file: (scope, project, env) => settingsFiles(project.root, env)[scope === 'user' ? 'user' : 'local'],
  ...hookEntries(Object.values(USUAL_EVENTS), TIMEOUT_SECONDS),
  ...claudeHealth,
  whyIgnored,
  notes: [],
  isPersonalFile: true,
};
