import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { parseJsonObject } from '../../common/files/json-file';
import { PACKAGE_ROOT } from '../../common/files/package-root';
import { ancestors, isInside } from '../../common/files/paths';
import type { AgentWork, HostRules, LocalSetup } from '../../contract/agent-work';
import { mergeSettings, readSettings } from '../shared/settings-file';
import { briefedPrompt, grantsOf, scratchFile, withoutVariables } from '../shared/worker/launching';
import type { AgentPlace, Launch, WorkerAdapter } from '../shared/worker/types';
import { pluginText } from './registration';
import { OpencodeStreamReader } from './stream-reader';

// Without --title, OpenCode spends a model call on making one up.
const HEADLESS = ['run', '--format=json', '--title=orchestrator job'];
const PROJECT_SETTINGS = ['opencode.json', 'opencode.jsonc', '.opencode/opencode.json', '.opencode/opencode.jsonc'];
const MODEL_KEYS = ['provider', 'model', 'small_model', 'enabled_providers', 'disabled_providers'];
// A path such as `{file:./key}` is relative to the folder of its settings file.
const RELATIVE_FILE = /\{file:(?![/~])/g;
const READER = 'orchestrator-reader';
// An agent's own rules come last, so they override all others. `*_*` matches the MCP tools.
const READING_AGENT = { mode: 'primary', permission: { edit: 'deny', bash: 'deny', task: 'deny', '*_*': 'deny' } };
// Variables of the session that submitted the job. OPENCODE_PURE would switch our plugins off.
const SESSION_VARIABLE = /^OPENCODE(?:_PID|_PURE)?$/;

export const opencodeWorker: WorkerAdapter = {
  readRules,
  readSetup,
  launch,
  reader: (report) => new OpencodeStreamReader(report),
};

// A copy of the checkout lacks a settings file that git ignores, and without rules OpenCode allows everything.
function readRules(cwd: string, top: string): HostRules {
  const sets = projectFiles(cwd, top)
    .map((file) => readSettings(file).permission)
    .map((set) => (typeof set === 'string' ? { '*': set } : set));
  return { allow: [], ask: [], deny: [], guards: Object.assign({}, ...sets) };
}

// The project's choice of provider and model, which may also be in a file that git ignores.
function readSetup(cwd: string, top: string): LocalSetup {
  const layers = projectFiles(cwd, top).map((file) => {
    const chosen = Object.entries(readSettings(file)).filter(([key]) => MODEL_KEYS.includes(key));
    const fromFolder = JSON.stringify(`${dirname(file)}/`).slice(1, -1);
    return JSON.parse(JSON.stringify(Object.fromEntries(chosen)).replace(RELATIVE_FILE, (start) => start + fromFolder));
  });
  return { settings: mergeSettings(layers) };
}

function projectFiles(cwd: string, top: string): string[] {
  const folders = ancestors(cwd)
    .filter((folder) => isInside(folder, top))
    .reverse();
  return PROJECT_SETTINGS.flatMap((name) => folders.map((folder) => join(folder, name)));
}

function launch(work: AgentWork, place: AgentPlace): Launch {
  const editing = work.bypassesPrompts ? ['--auto'] : [];
  return {
    args: [
      ...HEADLESS,
      ...(work.isReadOnly ? [`--agent=${READER}`] : editing),
      ...(work.model ? [`--model=${work.model}`] : []),
    ],
    env: {
      ...withoutVariables(place.env, SESSION_VARIABLE),
      OPENCODE_CONFIG_CONTENT: JSON.stringify(configOf(work, place)),
      // Leave ending a command to our own timeouts, which don't count time spent waiting for a child job.
      OPENCODE_EXPERIMENTAL_BASH_DEFAULT_TIMEOUT_MS: String(Math.ceil(work.secondsLeft * 1000)),
      ORCHESTRATOR_OPENCODE_SCRATCH: place.scratch,
      ORCHESTRATOR_OPENCODE_GRANTS: JSON.stringify(patternsByTool(work)),
    },
    input: briefedPrompt(work),
  };
}

function configOf({ isReadOnly, rules, setup }: AgentWork, place: AgentPlace): object {
  const given = parseJsonObject(place.env.OPENCODE_CONFIG_CONTENT ?? '', 'OPENCODE_CONFIG_CONTENT');
  const hook = scratchFile(place, 'orchestrator-hook.js', pluginText(place.hookCommand));
  const ours = [hook, join(PACKAGE_ROOT, 'hooks', 'opencode-worker.js')].map((file) => pathToFileURL(file).href);
  return {
    ...mergeSettings([setup?.settings ?? {}, given]),
    permission: given.permission ?? rules?.guards,
    plugin: [...new Set([given.plugin ?? [], ours].flat())],
    // Without this, a refused call ends the run with exit code 0 and no report.
    experimental: { ...Object(given.experimental), continue_loop_on_deny: true },
    agent: { ...Object(given.agent), ...(isReadOnly && { [READER]: READING_AGENT }) },
  };
}

function patternsByTool(work: AgentWork): Record<string, string[]> {
  const patterns: Record<string, string[]> = work.isReadOnly ? {} : { edit: ['*'], bash: [] };
  for (const grant of grantsOf(work)) {
    if (grant.type === 'command') patterns.bash?.push(grant.isPrefix ? `${grant.text} *`.trim() : grant.text);
    else if (grant.type === 'mcp') patterns[`${grant.server}_${grant.tool ?? '*'}`] = ['*'];
    else patterns.webfetch = [...(patterns.webfetch ?? []), grant.domain ? `https://${grant.domain}/*` : '*'];
  }
  return patterns;
}
