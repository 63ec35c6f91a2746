import { loadSettings } from '../../config/layers';
import { hookEntries, TIMEOUT_SECONDS } from '../shared/hook-entries';
import type { Registration } from '../shared/types';
import { GEMINI_EVENTS } from './hook';
import { geminiHome, settingsFile } from './settings';

/** Gemini takes a hook's timeout in milliseconds. */
export const TIMEOUT_MS = TIMEOUT_SECONDS * 1000;

export const geminiRegistration: Registration = {
  file: (scope, project, env) => settingsFile(scope === 'user' ? geminiHome(env) : project.checkout),
  ...hookEntries(Object.values(GEMINI_EVENTS), TIMEOUT_MS),
  notes: [
    "Gemini runs a project's hooks only in a folder that you trust: say yes when it asks. --skip-trust leaves them out.",
  ],
  caveat: ({ delegation }) =>
    delegation.route === 'jobs'
      ? undefined
      : "On Gemini the hook only advises, since it can't tell a subagent from the main agent. To enforce, run: orchestrator config set delegation.route jobs",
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
