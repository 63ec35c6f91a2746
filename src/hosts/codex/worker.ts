import { createHash } from 'node:crypto';
import { copyFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { split } from 'shlex';
import { isRecord } from '../../common/files/json-file';
import { ancestors, realPath } from '../../common/files/paths';
import { textAt, valueAt } from '../../config/fields';
import type { AgentWork } from '../../contract/agent-work';
import { TIMEOUT_SECONDS } from '../shared/hook-entries';
import { filesAt } from '../shared/paths';
import {
  briefedPrompt,
  grantsOf,
  isWorkspace,
  linkEntries,
  ownCommandFile,
  protectsTemporaryFolder,
  scratchFile,
  wholeWorkspace,
  withoutVariables,
} from '../shared/worker/launching';
import { restrictionReader, restrictionsOf } from '../shared/worker/restrictions';
import type { AgentPlace, Launch, WorkerAdapter } from '../shared/worker/types';
import { readConfig } from './config';
import { codexFolder } from './hook';
import { type Restrictions, readRestrictions } from './restrictions';
import { CodexStreamReader, RETRY_LOG } from './stream-reader';

type Config = Record<string, unknown>;

const HEADLESS = ['exec', '--json', '--ephemeral', '--skip-git-repo-check'];
const HOOKS_FILE = /^.*\.(?:json|toml)(?=:)/;
const NOT_SHARED = ['rules', 'tmp'];
const ADMIN_RULES = '/etc/codex/rules';
const SESSION_VARIABLE = /^CODEX_(?:SESSION_ID|THREAD_ID|SANDBOX\w*)$/;
const OWN_HOOK_KEY = '/<session-flags>/config.toml:pre_tool_use:0:0';
const OWN_RETRIES = { request_max_retries: 1, stream_max_retries: 1 };
const CANNOT_DELEGATE = 'Here the sandbox keeps `orchestrator` from its coordinator, so do the work yourself.';

export const codexWorker: WorkerAdapter = {
  unreported: ['cost_usd', 'model_calls'],
  readRules: restrictionReader(readRestrictions),
  launch,
  reader: (report) => new CodexStreamReader(report),
};

function launch(work: AgentWork, place: AgentPlace): Launch {
  const { RUST_LOG: logLevels = 'error' } = place.env;
  const isSandboxed = !work.isReadOnly && !work.bypassesPrompts;
  const hasRules = isSandboxed && isWorkspace(place);
  const restricting = restrictionsOf<Restrictions>(work).flatMap(({ rules }) => rules);
  const home = restricting.length > 0 && !hasRules ? makeHome(restricting, work, place) : undefined;
  const config = {
    approval_policy: 'never',
    // A login shell may reset PATH, and lose `orchestrator`.
    allow_login_shell: false,
    hooks: ownHook(place.hookCommand, home ? movedTrust(home, place) : {}),
    ...providersAndServers(work, place),
    ...(hasRules && rulesLayer(restricting, work, place)),
    ...(home && work.isReadOnly && { projects: untrusted(place) }),
    ...(protectsTemporaryFolder(place) && {
      sandbox_workspace_write: { exclude_slash_tmp: true, exclude_tmpdir_env_var: true },
    }),
  };
  const editing = ['--sandbox', work.bypassesPrompts ? 'danger-full-access' : 'workspace-write'];
  // An allow rule runs its command outside the sandbox, so a read-only agent must get none. `makeHome` leaves them out.
  const reading = ['--sandbox', 'read-only', ...(home ? [] : ['--ignore-rules'])];
  return {
    args: [
      ...HEADLESS,
      ...(work.isReadOnly ? reading : [...editing, ...wholeWorkspace('--add-dir', place)]),
      ...Object.entries(config).flatMap(([key, value]) => ['--config', `${key}=${inlineToml(value)}`]),
      ...(work.model ? [`--model=${work.model}`] : []),
      '-',
    ],
    env: {
      ...withoutVariables(place.env, SESSION_VARIABLE),
      ...(home && { CODEX_HOME: home }),
      RUST_LOG: `${logLevels},${RETRY_LOG}`,
    },
    input: briefedPrompt(
      isSandboxed && !hasRules ? { ...work, briefing: `${work.briefing} ${CANNOT_DELEGATE}` } : work,
    ),
  };
}

// Our hook, marked as trusted by its hash for this run only. Nothing is saved, and no other hook becomes trusted.
function ownHook(command: string, trusted: Config): Config {
  const handler = { async: false, command, timeout: TIMEOUT_SECONDS, type: 'command' };
  const hash = createHash('sha256').update(JSON.stringify({ event_name: 'pre_tool_use', hooks: [handler] }));
  return {
    PreToolUse: [{ hooks: [handler] }],
    state: { ...trusted, [OWN_HOOK_KEY]: { trusted_hash: `sha256:${hash.digest('hex')}` } },
  };
}

// Overrides for the person's model provider and MCP servers. Only those in their config.toml are named, because Codex
// refuses to start with a partial definition.
function providersAndServers(work: AgentWork, { env }: AgentPlace): Config {
  const { model_providers: providers, mcp_servers: servers, model_provider } = readConfig(env);
  const provider = String(model_provider);
  const approved: Record<string, Config> = {};
  for (const grant of grantsOf(work)) {
    if (grant.type !== 'mcp' || !valueAt(servers, grant.server)) continue;
    const { tools, ...server } = approved[grant.server] ?? {};
    approved[grant.server] = grant.tool
      ? { ...server, tools: { ...Object(tools), [grant.tool]: { approval_mode: 'approve' } } }
      : { default_tools_approval_mode: 'approve' };
  }
  for (const [name, { enabled, disabled_tools }] of restrictionsOf<Restrictions>(work).flatMap((each) =>
    Object.entries(each.servers),
  )) {
    if (!valueAt(servers, name)) continue;
    const before = approved[name]?.disabled_tools ?? valueAt(servers, name, 'disabled_tools') ?? [];
    approved[name] = {
      ...approved[name],
      ...(!enabled && { enabled }),
      disabled_tools: [before, disabled_tools].flat(),
    };
  }
  // MCP servers run outside the sandbox, so a read-only agent gets none.
  const switchedOff = Object.fromEntries(Object.keys(Object(servers)).map((name) => [name, { enabled: false }]));
  return {
    model_providers: textAt(providers, provider, 'name') ? { [provider]: OWN_RETRIES } : {},
    mcp_servers: work.isReadOnly ? switchedOff : approved,
  };
}

// The sandbox blocks our API, and only a rules file can exempt a command from it. Codex reads rules from each trusted
// folder between the project's root and its working folder. So the scratch folder above the workspace is made the root
// and is trusted, while the workspace stays untrusted.
function rulesLayer(restricting: string[], work: AgentWork, place: AgentPlace): Config {
  const prefixes = grantsOf(work).flatMap((grant) =>
    grant.type === 'command' && grant.isPrefix && grant.text ? [split(grant.text)] : [],
  );
  const rules = [
    // Without this line, any program named `orchestrator` would match.
    `host_executable(name = "orchestrator", paths = ${JSON.stringify([ownCommandFile(place)])})`,
    ...prefixes.map((words) => `prefix_rule(pattern = ${JSON.stringify(words)}, decision = "allow")`),
    // Of the rules that match, the strictest wins.
    ...restricting,
  ];
  scratchFile(place, '.codex/rules/orchestrator.rules', `${rules.join('\n')}\n`);
  return { project_root_markers: [basename(place.scratch)], projects: { [place.scratch]: { trust_level: 'trusted' } } };
}

// When `rulesLayer` is not used, the restrictions go in a temporary CODEX_HOME, which otherwise links to the person's.
function makeHome(restricting: string[], { isReadOnly }: AgentWork, place: AgentPlace): string {
  if (isReadOnly && filesAt(ADMIN_RULES, '.rules').length > 0) {
    throw new Error(`codex cannot keep the project's rules without those in ${ADMIN_RULES}, which may let it write`);
  }
  const [theirs, home] = [codexFolder(place.env), join(place.scratch, 'home')];
  scratchFile(place, `home/rules/${basename(place.scratch)}.rules`, `${restricting.join('\n')}\n`);
  linkEntries(theirs, home, NOT_SHARED);
  const rules = isReadOnly ? [] : filesAt(join(theirs, 'rules'), '.rules');
  for (const file of rules) copyFileSync(file, join(home, 'rules', basename(file)));
  return realPath(home);
}

// Codex records trust in a hook by the path of its file, so the records must name the links in the temporary home.
function movedTrust(home: string, { env }: AgentPlace): Config {
  const states = Object.entries(Object(valueAt(readConfig(env), 'hooks', 'state')));
  const moved = (file: string): string => {
    const link = join(home, basename(file));
    return realPath(link) === realPath(file) ? link : file;
  };
  return Object.fromEntries(states.map(([key, state]) => [key.replace(HOOKS_FILE, moved), state]));
}

// Marks the project as untrusted, because Codex would otherwise load its allow rules.
function untrusted({ cwd }: AgentPlace): Config {
  return Object.fromEntries(ancestors(cwd).map((folder) => [folder, { trust_level: 'untrusted' }]));
}

function inlineToml(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(inlineToml)}]`;
  if (!isRecord(value)) return JSON.stringify(value);
  return `{${Object.entries(value).map(([key, inner]) => `${JSON.stringify(key)}=${inlineToml(inner)}`)}}`;
}
