import { chmodSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { quote } from 'shlex';
import * as z from 'zod';
import { readJsonObject } from '../../common/files/json-file';
import type { AgentWork } from '../../contract/agent-work';
import {
  AGENT_COMMANDS,
  briefedPrompt,
  type Grant,
  grantsOf,
  ownCommandFile,
  protectsTemporaryFolder,
  scratchFile,
  wholeWorkspace,
  withoutVariables,
} from '../shared/worker/launching';
import { NAMES, parseOrThrow, restrictionReader, restrictionsOf } from '../shared/worker/restrictions';
import type { AgentPlace, Launch, WorkerAdapter } from '../shared/worker/types';
import { hooksText } from './registration';
import { CopilotStreamReader } from './stream-reader';

const SETTINGS = z.object({ deniedUrls: NAMES, disabledMcpServers: NAMES });
const EXECUTABLE_FILE = 0o700;
const HEADLESS = ['--output-format=json', '--no-ask-user', '--no-auto-update'];
const READ_ONLY = ['--available-tools=view,grep,rg,glob,web_fetch', '--deny-tool=write', '--deny-tool=shell'];
// Variables of the session that submitted the job. COPILOT_ALLOW_ALL would also trust the repository's hooks.
const SESSION_VARIABLE = /^COPILOT_(?:CLI|AGENT_SESSION_ID|ALLOW_ALL)$/;

export const copilotWorker: WorkerAdapter = {
  unreported: ['cost_usd'],
  readRules: restrictionReader(restrictingFlags),
  launch,
  reader: (report, place) => new CopilotStreamReader(report, usageFile(place)),
};

function launch(work: AgentWork, place: AgentPlace): Launch {
  // A plugin is the only way to add a hook for a single run.
  scratchFile(place, 'plugin/hooks.json', hooksText(place.hookCommand, ['preToolUse']));
  const manifest = scratchFile(
    place,
    'plugin/plugin.json',
    JSON.stringify({ name: 'orchestrator', hooks: 'hooks.json' }),
  );
  const editing = [
    work.bypassesPrompts ? '--allow-all-tools' : '--allow-tool=write',
    '--allow-tool=shell(orchestrator:*)',
  ];
  return {
    args: [
      ...HEADLESS,
      ...wholeWorkspace('--add-dir', place),
      ...(work.isReadOnly ? READ_ONLY : editing),
      ...grantsOf(work).flatMap(flagsOf),
      ...restrictionsOf<string[]>(work).flat(),
      ...(protectsTemporaryFolder(place) ? ['--disallow-temp-dir'] : []),
      ...['--plugin-dir', dirname(manifest), '--usage-output-file', usageFile(place)],
      ...(work.model ? [`--model=${work.model}`] : []),
    ],
    env: {
      ...withoutVariables(place.env, SESSION_VARIABLE),
      PATH: narrowCommandFolder(place) + delimiter + place.env.PATH,
    },
    input: briefedPrompt(work),
  };
}

function flagsOf(grant: Grant): string[] {
  const allow = (kind: string, argument?: string): string[] => [
    `--allow-tool=${kind}${argument ? `(${argument})` : ''}`,
  ];
  // Copilot allows any further arguments, so a rule for one exact command cannot be expressed.
  if (grant.type === 'command') return grant.isPrefix ? allow('shell', grant.text && `${grant.text}:*`) : [];
  return grant.type === 'mcp' ? allow(grant.server, grant.tool) : allow('url', grant.domain);
}

// Copilot cannot allow only some subcommands of `orchestrator`, so its PATH gets a wrapper that refuses the others.
function narrowCommandFolder(place: AgentPlace): string {
  const patterns = AGENT_COMMANDS.map((command) => `'${command} '*`).join('|');
  const script = `#!/bin/sh
case "$1 $2 " in ${patterns}) exec ${quote(ownCommandFile(place))} "$@" ;; esac
echo 'A worker has only: ${AGENT_COMMANDS.join(', ')}' >&2
exit 1
`;
  const file = scratchFile(place, 'bin/orchestrator', script);
  chmodSync(file, EXECUTABLE_FILE);
  return dirname(file);
}

function usageFile({ scratch }: AgentPlace): string {
  return join(scratch, 'usage.json');
}

/** The command-line flags that forbid what one folder's repository settings forbid. */
function restrictingFlags(folder: string): string[] {
  return ['settings.json', 'settings.local.json'].flatMap((name) => {
    const file = join(folder, '.github', 'copilot', name);
    const { deniedUrls, disabledMcpServers } = parseOrThrow(file, SETTINGS, () => readJsonObject(file));
    return [
      ...deniedUrls.map((url) => `--deny-url=${url}`),
      ...disabledMcpServers.map((server) => `--disable-mcp-server=${server}`),
    ];
  });
}
