import { relative } from 'node:path';
import { quote } from 'shlex';
import type { Environment } from '../../common/environment';
import { isRecord } from '../../common/files/json-file';
import { isInside, moved } from '../../common/files/paths';
import type { LocalSetup } from '../../contract/agent-work';
import { mergeSettings, readSettings } from '../shared/settings-file';
import { type FileTest, untrackedTest } from '../shared/worker/tracked-files';
import { ignoredFilesOf } from './ignored-files';
import { mainTopOf, projectRecord, settingsFiles, settingsFolders } from './settings';
import { isAccepted } from './settings-schema';

/** The settings whose value is a command that prints or renews credentials. */
const HELPER_KEY = /(?:Helper|AuthRefresh|CredentialExport)$/;
// Variables that could switch our hook off. Claude Code ignores the CLAUDE_CODE ones in a project's settings, but would
// obey them in a worker's.
const NOT_PASSED_ON = /^(?:CLAUDE_CODE_(?:SIMPLE|SAFE_MODE|RESTRICTED)$|ORCHESTRATOR_)/;

/** What `claude -p` would read in `cwd` but a workspace lacks: all except tracked files and the user's settings. */
export function readSetup(cwd: string, top: string, env: Environment): LocalSetup {
  const main = mainTopOf(cwd, env);
  const { user, project, local } = settingsFiles(cwd, env);
  const isUntracked = untrackedTest();
  // A later file overrides an earlier one, as in Claude Code.
  const files = [...new Set([project, local, settingsFiles(main, env).local])].filter(isAccepted);
  const { hooks: _readSeparately, env: variables, ...own } = mergeSettings(files.filter(isUntracked).map(readSettings));
  // Take this from tracked files too: a team's helper often reads each person's ignored `.env`, so it must run in
  // `cwd`.
  const { apiKeyHelper } = mergeSettings(files.map(readSettings));
  // A team's file may not switch hooks off, because our hook counts a job's tool calls.
  const personal = [user, ...files.filter((file) => file !== project && isUntracked(file))];
  const { disableAllHooks } = mergeSettings(personal.map(readSettings));
  const { mcpServers } = projectRecord(main, env);
  return {
    settings: withHelpersIn(cwd, { ...own, apiKeyHelper, disableAllHooks }),
    env: Object.fromEntries(
      Object.entries(Object(variables)).flatMap(([name, value]) =>
        NOT_PASSED_ON.test(name) ? [] : [[name, String(value)]],
      ),
    ),
    mcpServers: isRecord(mcpServers) && Object.keys(mcpServers).length > 0 ? mcpServers : undefined,
    ...readHooks(cwd, top, env, isUntracked),
  };
}

// Helpers run in the person's folder, which has the ignored files that they need. A remote worker lacks that folder.
function withHelpersIn(cwd: string, settings: Record<string, unknown>): Record<string, unknown> {
  return Object.fromEntries(
    Object.entries(settings).map(([key, value]) => [
      key,
      HELPER_KEY.test(key) && typeof value === 'string' ? `cd ${quote(cwd)} 2>/dev/null; ${value}` : value,
    ]),
  );
}

// A worker loads the user's hooks and tracked hooks itself. It needs the untracked hooks, and all hooks' ignored
// scripts.
function readHooks(
  cwd: string,
  top: string,
  env: Environment,
  isUntracked: FileTest,
): Pick<LocalSetup, 'hooks' | 'ignoredFiles'> {
  const read = settingsFolders(cwd, top, env).map((folder) => {
    const { user, project, local } = settingsFiles(folder, env);
    const prefix = relative(top, isInside(folder, top) ? folder : moved(folder, mainTopOf(cwd, env), top));
    const sets = [project, local, ...(folder === cwd ? [user] : [])]
      .map((file) => ({ file, hooks: readSettings(file).hooks }))
      .filter(({ file, hooks }) => isRecord(hooks) && isAccepted(file));
    const everyHook = sets.map(({ hooks }) => hooks);
    return {
      hooks: sets.filter(({ file }) => file !== user && isUntracked(file)).map(({ hooks }) => ({ prefix, hooks })),
      ignoredFiles: ignoredFilesOf(folder, prefix, everyHook),
    };
  });
  return { hooks: read.flatMap(({ hooks }) => hooks), ignoredFiles: read.flatMap(({ ignoredFiles }) => ignoredFiles) };
}
