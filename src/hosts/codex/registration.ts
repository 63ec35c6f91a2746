import { join } from 'node:path';
import { hookEntries, TIMEOUT_SECONDS } from '../shared/hook-entries';
import { USUAL_EVENTS } from '../shared/hook-protocol';
import type { Registration } from '../shared/types';
import { codexFolder } from './hook';

export const codexRegistration: Registration = {
  file: (scope, project, env) => join(scope === 'user' ? codexFolder(env) : join(project.root, '.codex'), 'hooks.json'),
  ...hookEntries(Object.values(USUAL_EVENTS), TIMEOUT_SECONDS),
  notes: [
    'One step is yours: Codex skips the hook, without a word, until you trust it. Start codex here, trust the project, then type /hooks and trust the three entries.',
    'In a linked git worktree, Codex finds the hook only if that has a .codex folder too, even an empty one.',
  ],
};
