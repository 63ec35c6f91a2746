import { loadSettings } from '../../config/layers';
import type { HostHealth } from '../shared/health-types';
import { GEMINI_EVENTS } from './hook';

export const geminiHealth: HostHealth = {
  testPayload: (cwd, file) => ({
    session_id: 'doctor',
    cwd,
    hook_event_name: GEMINI_EVENTS['tool-call'],
    tool_name: 'write_file',
    tool_input: { file_path: file, content: '' },
  }),
  faults(project, env) {
    if (loadSettings(project, env).settings.delegation.route === 'jobs') return [];
    const problem = "the hook only advises, since it can't tell Gemini's subagents from the main agent";
    return [{ problem, fix: 'To enforce, run: orchestrator config set delegation.route jobs', isWarning: true }];
  },
};
