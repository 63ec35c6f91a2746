export const HOST_NAMES = ['claude', 'codex', 'copilot', 'opencode', 'gemini'] as const;
export type HostName = (typeof HOST_NAMES)[number];
