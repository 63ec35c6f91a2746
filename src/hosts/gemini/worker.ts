import { existsSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { stringify as toToml } from 'smol-toml';
import { readJsonObject } from '../../common/files/json-file';
import type { AgentWork } from '../../contract/agent-work';
import { withOnlyHook } from '../shared/hook-entries';
import { mergeSettings } from '../shared/settings-file';
import {
  briefedPrompt,
  type Grant,
  grantsOf,
  linkEntries,
  scratchFile,
  wholeWorkspace,
  withoutVariables,
} from '../shared/worker/launching';
import { restrictionReader, restrictionsOf } from '../shared/worker/restrictions';
import type { AgentPlace, Launch, WorkerAdapter } from '../shared/worker/types';
import { GEMINI_EVENTS } from './hook';
import { readSetup } from './local-setup';
import { TIMEOUT_MS } from './registration';
import { type Restrictions, readRestrictions, rulesAt } from './restrictions';
import { geminiHome, policyPaths, settingsFile } from './settings';
import { GeminiStreamReader } from './stream-reader';

// Headless Gemini refuses to start in an untrusted folder. With --skip-trust it starts, but still ignores the folder's
// settings and hooks. GEMINI_CLI_TRUST_WORKSPACE would load them, so it is among the variables removed below.
const HEADLESS = ['--output-format=stream-json', '--skip-trust'];
const SESSION_VARIABLE =
  /^GEMINI_(?:CLI(?:_TRUST_WORKSPACE|_IN_SHELL|_NO_RELAUNCH|_IDE_\w+)?|SESSION_ID|PROJECT_DIR|PLANS_DIR|CWD)$/;
// The entries of ~/.gemini that a worker does not share: it has its own settings, and its history is not worth keeping.
const NOT_SHARED = ['settings.json', 'tmp', 'history', 'projects.json'];
const OWN_ATTEMPTS = 2;

const EDITS = ['write_file', 'replace'];
const CHANGING_TOOLS = [...EDITS, 'run_shell_command', 'mcp_*', 'invoke_agent'];
// Our allow rules have the lowest priority, so that any rule of the person's overrides them.
const ALLOW = { decision: 'allow', priority: 0 };
const DENY = { decision: 'deny', priority: 999 };

export const geminiWorker: WorkerAdapter = {
  unreported: ['cost_usd', 'model_calls'],
  readRules: restrictionReader(readRestrictions),
  readSetup,
  launch,
  reader: (report) => new GeminiStreamReader(report),
};

function launch(work: AgentWork, place: AgentPlace): Launch {
  const own = readJsonObject(settingsFile(geminiHome(place.env)));
  const policy = scratchFile(place, 'orchestrator-policy.toml', toToml({ rule: rulesOf(work) }));
  const restricting = restrictionsOf<Restrictions>(work).flatMap(({ rules }) => rules);
  const denials = rulesAt(place.top, work.rules?.folder, restricting).map((rule) => ({ ...rule, ...DENY }));
  // Of two rules with one priority, the first wins.
  const first = denials.length > 0 ? [scratchFile(place, 'project-policy.toml', toToml({ rule: denials }))] : [];
  const policies = [...first, ...policyPaths(own, place.env), policy];
  return {
    args: [
      ...HEADLESS,
      `--approval-mode=${work.bypassesPrompts && !work.isReadOnly ? 'yolo' : 'default'}`,
      ...wholeWorkspace('--include-directories', place),
      ...policies.map((path) => `--policy=${path}`),
      ...(work.model ? [`--model=${work.model}`] : []),
    ],
    env: {
      ...withoutVariables({ ...work.setup?.env, ...place.env }, SESSION_VARIABLE),
      GEMINI_CLI_HOME: makeHome(own, work, place),
    },
    input: briefedPrompt(work),
  };
}

// Gemini has no flag for settings, so a worker gets a temporary home: our settings, and links to the person's other
// files.
function makeHome(own: Record<string, unknown>, work: AgentWork, place: AgentPlace): string {
  const [theirs, home] = [geminiHome(place.env), join(place.scratch, 'home')];
  const found = restrictionsOf<Restrictions>(work);
  const ours = {
    general: { maxAttempts: OWN_ATTEMPTS },
    tools: {
      // Leave ending a command to our own timeouts, which don't count time spent waiting for a child job.
      shell: { inactivityTimeout: Math.ceil(work.secondsLeft) },
      exclude: found.flatMap(({ tools }) => tools),
    },
    mcp: { excluded: found.flatMap(({ servers }) => servers) },
    security: {
      environmentVariableRedaction: {
        allowed: Object.keys(place.env).filter((name) => name.startsWith('ORCHESTRATOR_')),
      },
    },
  };
  const hooks = withOnlyHook(own.hooks, GEMINI_EVENTS['tool-call'], place.hookCommand, TIMEOUT_MS);
  scratchFile(place, settingsFile('home'), JSON.stringify({ ...mergeSettings([own, ours]), hooks }));
  linkEntries(join(theirs, '.gemini'), join(home, '.gemini'), NOT_SHARED);
  for (const path of ['.agents', '.env']) {
    if (existsSync(join(theirs, path))) symlinkSync(join(theirs, path), join(home, path));
  }
  return home;
}

function rulesOf(work: AgentWork): object[] {
  return [
    // A headless agent that enters and leaves plan mode has every later call approved.
    { toolName: 'enter_plan_mode', ...DENY },
    work.isReadOnly ? { toolName: CHANGING_TOOLS, ...DENY } : { toolName: EDITS, ...ALLOW },
    ...grantsOf(work).flatMap((grant) => matchOf(grant).map((match) => ({ ...match, ...ALLOW }))),
  ];
}

function matchOf(grant: Grant): object[] {
  if (grant.type === 'mcp') return [{ mcpName: grant.server, toolName: grant.tool ?? '*' }];
  // One call may fetch from several domains, so a grant for a single domain cannot be expressed.
  if (grant.type === 'fetch') return grant.domain ? [] : [{ toolName: 'web_fetch' }];
  const toolName = 'run_shell_command';
  if (grant.isPrefix)
    return [grant.text ? { toolName, commandPrefix: grant.text } : { toolName, allowRedirection: true }];
  // The pattern is matched against the command as JSON, up to its closing quote.
  const quoted = JSON.stringify(grant.text).slice(1);
  return [{ toolName, commandRegex: quoted.replace(/[\\^$.+()[\]{}|]/g, '\\$&') }];
}
