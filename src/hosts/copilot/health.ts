import type { HostHealth } from '../health-types';

export const copilotHealth: HostHealth = {
  testPayload: (cwd, path) => ({ sessionId: 'doctor', cwd, toolName: 'create', toolArgs: { path } }),
};
