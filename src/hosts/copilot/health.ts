import type { HostHealth } from '../shared/health-types';

export const copilotHealth: HostHealth = {
  testPayload: (cwd, path) => ({ sessionId: 'doctor', cwd, toolName: 'create', toolArgs: { path } }),
};
