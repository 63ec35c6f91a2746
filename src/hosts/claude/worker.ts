import type { AgentWork, LocalSetup } from '../../contract/agent-work';
import { TIMEOUT_SECONDS, withOnlyHook } from '../shared/hook-entries';
import { USUAL_EVENTS } from '../shared/hook-protocol';
import {
  isWorkspace,
  OWN_COMMAND_RULES,
  scratchFile,
  wholeWorkspace,
  withoutVariables,
} from '../shared/worker/launching';
import type { AgentPlace, Launch, WorkerAdapter } from '../shared/worker/types';
import { copyIgnoredFiles } from './ignored-files';
import { localHooks } from './local-hooks';
import { readSetup } from './local-setup';
import { absolutePattern, deniesChange, readRules, rulesAt } from './permissions';
import { ClaudeStreamReader } from './stream-reader';

// The last two flags make the stream report subagents' calls, and each call's output tokens, while the agent runs.
const HEADLESS = [
  '-p',
  '--output-format',
  'stream-json',
  '--verbose',
  '--forward-subagent-text',
  '--include-partial-messages',
];
// In every permission mode an agent may write what the person's rules allow, so a read-only agent gets only these
// tools.
const READ_ONLY = [
  '--tools',
  'Read,Grep,Glob,WebFetch,WebSearch',
  '--strict-mcp-config',
  '--permission-mode',
  'default',
];
// Variables of the session that submitted the job, which a worker must not inherit.
const SESSION_VARIABLE =
  /^(?:CLAUDECODE|CLAUDE_(?:PID|PROJECT_DIR|ENV_FILE|EFFORT|CODE_(?:ENTRYPOINT|SESSION_\w+|CHILD_\w+|MESSAGING_\w+|SSE_PORT)))$/;
const PINNED_VARIABLES = ['ORCHESTRATOR_ROLE', 'ORCHESTRATOR_ATTEMPT', 'ORCHESTRATOR_API_URL'];
// Claude Code reports the API's retry-after only when it retries, so it gets one retry.
const OWN_RETRIES = '1';

export const claudeWorker: WorkerAdapter = {
  sharesCallIds: true,
  readRules,
  readSetup,
  deniesChange,
  launch,
  reader: (report) => new ClaudeStreamReader(report),
};

function launch(work: AgentWork, place: AgentPlace): Launch {
  // In place, Claude Code finds the person's set-up itself.
  const setup = (isWorkspace(place) && work.setup) || {};
  const settingsFile = scratchFile(place, 'settings.json', JSON.stringify(workerSettings(work, setup, place)));
  const mcpServers = work.isReadOnly ? undefined : setup.mcpServers;
  copyIgnoredFiles(setup.ignoredFiles ?? [], place.top);
  const editing = ['--permission-mode', work.bypassesPrompts ? 'bypassPermissions' : 'acceptEdits'];
  return {
    args: [
      ...HEADLESS,
      ...wholeWorkspace('--add-dir', place),
      ...(mcpServers ? [`--mcp-config=${scratchFile(place, 'mcp.json', JSON.stringify({ mcpServers }))}`] : []),
      ...(work.isReadOnly ? READ_ONLY : editing),
      ...['--no-session-persistence', '--settings', settingsFile, '--append-system-prompt', work.briefing],
      ...['--max-budget-usd', String(work.costLeftUsd)],
      ...(work.model ? ['--model', work.model] : []),
      ...(work.outputSchema ? ['--json-schema', JSON.stringify(work.outputSchema)] : []),
    ],
    env: withoutVariables(place.env, SESSION_VARIABLE),
    input: work.prompt,
  };
}

// The worker's settings override the project's. Our variables are repeated here, or a project's `env` could replace
// them.
function workerSettings(work: AgentWork, setup: LocalSetup, place: AgentPlace): object {
  const { rules, allowedTools, secondsLeft } = work;
  const { top, protectedFolder, env, hookCommand } = place;
  const { allow = [], ask = [], deny = [] } = rules ?? {};
  // The job chooses the permission mode, and `rules` already has Read rules for the additional directories.
  const { defaultMode: _, additionalDirectories: __, ...permissions } = Object(setup.settings?.permissions);
  return {
    ...setup.settings,
    hooks: withOnlyHook(localHooks(setup.hooks, place), USUAL_EVENTS['tool-call'], hookCommand, TIMEOUT_SECONDS),
    // Only the person may switch hooks off, since tool calls are then no longer counted exactly.
    disableAllHooks: work.setup?.settings?.disableAllHooks === true,
    permissions: {
      ...permissions,
      allow: rulesAt(top, [...allow, ...allowedTools, ...OWN_COMMAND_RULES]),
      ask: rulesAt(top, ask),
      // What an agent does in a worktree of its own would not be collected.
      deny: [
        ...rulesAt(top, deny),
        'EnterWorktree',
        ...(protectedFolder ? [`Edit(${absolutePattern(protectedFolder)}/**)`] : []),
      ],
    },
    env: {
      ...setup.env,
      ...Object.fromEntries(PINNED_VARIABLES.map((name) => [name, env[name]])),
      CLAUDE_CODE_MAX_RETRIES: OWN_RETRIES,
      // Leave ending a command to our own timeouts, which don't count time spent waiting for a child job.
      BASH_DEFAULT_TIMEOUT_MS: String(Math.ceil(secondsLeft * 1000)),
      BASH_MAX_TIMEOUT_MS: String(Math.ceil(secondsLeft * 1000)),
    },
  };
}
