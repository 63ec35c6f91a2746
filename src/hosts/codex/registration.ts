import { join } from 'node:path';
import { valueAt } from '../../config/fields';
import { hookEntries, TIMEOUT_SECONDS } from '../shared/hook-entries';
import { USUAL_EVENTS } from '../shared/hook-protocol';
import type { Registration } from '../shared/types';
import { readConfig } from './config';
import { codexFolder } from './hook';

export const codexRegistration: Registration = {
  file: (scope, project, env) => join(scope === 'user' ? codexFolder(env) : join(project.root, '.codex'), 'hooks.json'),
  ...hookEntries(Object.values(USUAL_EVENTS), TIMEOUT_SECONDS),
  notes: [
    'One step is yours: Codex skips the hook, without a word, until you trust it. Start codex here, trust the project, then type /hooks and trust the three entries.',
    'In a linked git worktree, Codex finds the hook only if that has a .codex folder too, even an empty one.',
  ],
  testPayload: (cwd, file) => ({
    session_id: 'doctor',
    cwd,
    tool_name: 'apply_patch',
    tool_input: { command: `*** Begin Patch\n*** Add File: ${file}\n*** End Patch` },
  }),
  faults(project, env) {
    const trusted = Object.keys(valueAt(readConfig(env), 'hooks', 'state') ?? {});
    const files = (['project', 'user'] as const).map((scope) => codexRegistration.file(scope, project, env));
    if (trusted.some((key) => files.some((file) => key.startsWith(`${file}:pre_tool_use:`)))) return [];
    const problem = "Codex's settings show no trust in the hook, and it skips an untrusted one";
    return [{ problem, fix: 'Start codex here, type /hooks and trust the entries', isWarning: true }];
  },
};
