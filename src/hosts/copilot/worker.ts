import { chmodSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { quote } from 'shlex';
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
import { restrictionReader, restrictionsOf } from '../shared/worker/restrictions';
import type { AgentPlace, Launch, WorkerAdapter } from '../shared/worker/types';
import { hooksText } from './registration';
import { restrictingFlags } from './restrictions';
import { CopilotStreamReader } from './stream-reader';

const EXECUTABLE_FILE = 0o700;
const HEADLESS = ['--output-format=json', '--no-ask-user', '--no-auto-update'];
const READ_ONLY = ['--available-tools=view,grep,rg,glob,web_fetch', '--deny-tool=write', '--deny-tool=shell'];
// These belong to the session that submitted the job. The last would also trust the repository's hooks.
const SESSION_VARIABLE = /^COPILOT_(?:CLI|AGENT_SESSION_ID|ALLOW_ALL)$/;

export const copilotWorker: WorkerAdapter = {
  unreported: ['cost_usd'],
  readRules: restrictionReader(restrictingFlags),
  launch,
  reader: (report, place) => new CopilotStreamReader(report, usageFile(place)),
};

function launch(work: AgentWork, place: AgentPlace): Launch {
  // A plugin is the one way to give a single run a hook.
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
  // Copilot lets any arguments follow, so a rule for one exact command has no form here.
  if (grant.type === 'command') return grant.isPrefix ? allow('shell', grant.text && `${grant.text}:*`) : [];
  return grant.type === 'mcp' ? allow(grant.server, grant.tool) : allow('url', grant.domain);
}

// Copilot can allow only all of `orchestrator`, so the one on its PATH has only a worker's subcommands.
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
