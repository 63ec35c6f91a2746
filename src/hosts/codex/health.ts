import type { HostHealth } from '../shared/health-types';
import { valueAt } from '../shared/payload';
import { readConfig } from './config';
import { codexRegistration } from './registration';

export const codexHealth: HostHealth = {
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
