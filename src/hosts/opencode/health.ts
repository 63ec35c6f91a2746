import type { HostHealth } from '../shared/health-types';

export const opencodeHealth: HostHealth = {
  testPayload: (cwd, filePath) => ({
    cwd,
    input: { sessionID: 'doctor', tool: 'write' },
    output: { args: { filePath } },
  }),
  faults: (_, { OPENCODE_PURE = '' }) =>
    /^(?:1|true)$/i.test(OPENCODE_PURE) ? [{ problem: 'OPENCODE_PURE switches plugins off', fix: 'Unset it' }] : [],
};
