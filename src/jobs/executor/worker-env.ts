import { mkdirSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { quote } from 'shlex';
import type { Environment } from '../../common/environment';
import { EXECUTABLE } from '../../common/files/package-root';
import { PRIVATE_FOLDER } from '../../common/files/private';
import type { AttemptSpec } from '../../contract/dispatcher';
import { MARKER_VARIABLE } from '../../contract/marker';
import { withoutVariables } from '../../hosts/shared/worker/launching';

const DEFAULT_PATH = '/usr/local/bin:/usr/bin:/bin';
/** Git's variables that say where a repository, or a part of one, lies. */
const REPOSITORY_VARIABLE = new RegExp(
  `^GIT_(?:${[
    'DIR|COMMON_DIR|(?:IMPLICIT_)?WORK_TREE|(?:INTERNAL_SUPER_)?PREFIX',
    'INDEX_FILE|CONFIG|GRAFT_FILE|SHALLOW_FILE|NAMESPACE|REFERENCE_BACKEND',
    'OBJECT_DIRECTORY|ALTERNATE_OBJECT_DIRECTORIES|QUARANTINE_PATH',
  ].join('|')})$`,
);

/** Makes a folder for workers' PATH that holds only `orchestrator`, so that they delegate through this same version. */
export function writeCommandFolder(folder: string): string {
  mkdirSync(folder, { recursive: true, mode: PRIVATE_FOLDER });
  const script = `#!/bin/sh\nexec ${quote(process.execPath)} ${quote(EXECUTABLE)} "$@"\n`;
  writeFileSync(join(folder, 'orchestrator'), script, { mode: PRIVATE_FOLDER });
  return folder;
}

/** The submitter's environment, with the attempt's token in place of the owner's key. */
export function workerEnv(
  base: Environment,
  spec: AttemptSpec,
  cwd: string,
  executor: { apiUrl: string; commandFolder: string },
): Environment {
  const isKept = ([name, value]: [string, string | undefined]): boolean =>
    name !== 'ORCHESTRATOR_DISABLED' && !(base.ORCHESTRATOR_API_KEY && value === base.ORCHESTRATOR_API_KEY);
  // Inside a git hook, variables point at the person's repository, and would make a worker's git write there.
  const inherited = spec.place.type === 'workspace' ? withoutVariables(base, REPOSITORY_VARIABLE) : base;
  return {
    ...Object.fromEntries(Object.entries(inherited).filter(isKept)),
    PATH: executor.commandFolder + delimiter + (base.PATH ?? DEFAULT_PATH),
    PWD: cwd,
    [MARKER_VARIABLE]: spec.marker,
    ORCHESTRATOR_ROLE: 'worker',
    ORCHESTRATOR_API_URL: executor.apiUrl,
    ORCHESTRATOR_API_KEY: spec.token,
    ORCHESTRATOR_JOB_ID: spec.jobId,
    ORCHESTRATOR_TASK_ID: spec.taskId,
    ORCHESTRATOR_DEPTH: String(spec.depth),
  };
}
