/** What the settings, the policy and the launcher must know of a host. All else about it is in `src/hosts/NAME/`. */
interface HostFacts {
  /** The host's name in messages. */
  title: string;
  program: string;
  npmPackage: string;
  /** The prefix of the host's environment variables. The launcher passes these variables to the resident process. */
  variablePrefix: string;
  /** The variables that change which settings the host reads. */
  settingsVariables: RegExp;
}

export const HOST_NAMES = ['claude', 'codex', 'copilot', 'opencode', 'gemini'] as const;
export type HostName = (typeof HOST_NAMES)[number];
export const DEFAULT_HOST: HostName = 'claude';

export const HOST_FACTS: Record<HostName, HostFacts> = {
  claude: {
    title: 'Claude Code',
    program: 'claude',
    npmPackage: '@anthropic-ai/claude-code',
    variablePrefix: 'CLAUDE',
    settingsVariables: /^CLAUDE_CONFIG/,
  },
  codex: {
    title: 'Codex',
    program: 'codex',
    npmPackage: '@openai/codex',
    variablePrefix: 'CODEX_',
    settingsVariables: /^CODEX_HOME$/,
  },
  copilot: {
    title: 'GitHub Copilot CLI',
    program: 'copilot',
    npmPackage: '@github/copilot',
    variablePrefix: 'COPILOT_',
    settingsVariables: /^COPILOT_HOME$/,
  },
  opencode: {
    title: 'OpenCode',
    program: 'opencode',
    npmPackage: 'opencode-ai',
    variablePrefix: 'OPENCODE',
    settingsVariables: /^OPENCODE_CONFIG/,
  },
  gemini: {
    title: 'Gemini CLI',
    program: 'gemini',
    npmPackage: '@google/gemini-cli',
    variablePrefix: 'GEMINI_',
    settingsVariables: /^GEMINI_CLI_HOME$/,
  },
};

export function isHostName(name: string): name is HostName {
  return Object.hasOwn(HOST_FACTS, name);
}

/** The command that installs a host. */
export function installHint(host: HostName): string {
  return `npm install --global ${HOST_FACTS[host].npmPackage}`;
}
