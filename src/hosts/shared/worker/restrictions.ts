// Carries a project's restrictions into a workspace, for hosts that ignore the settings of an untrusted folder.
import * as z from 'zod';
import { homeFolder } from '../../../common/environment';
import { messageOf } from '../../../common/errors';
import { ancestors, isInside, realPath } from '../../../common/files/paths';
import { findProject, repositoryTop } from '../../../config/project';
import type { AgentWork } from '../../../contract/agent-work';
import type { WorkerAdapter } from './types';

/** A list of names in a settings file. */
export const NAMES = z.array(z.string()).default([]);

/** Builds `readRules` from a reader of one folder. An error is stored, not thrown, so that it stops only this host. */
export function restrictionReader<Found>(
  readFolder: (folder: string, home: string) => Found,
): WorkerAdapter['readRules'] {
  return (cwd, top, env) => {
    const home = homeFolder(env);
    const own = ancestors(cwd).filter((folder) => isInside(folder, repositoryTop(cwd) ?? top));
    // Also read the main checkout, as a linked worktree lacks ignored files. The host reads the home folder itself.
    const folders = new Set([...own, findProject(cwd, env, { withinRepository: true }).root]);
    folders.delete(realPath(home));
    const rules = { allow: [], ask: [], deny: [], folder: top };
    try {
      return { ...rules, guards: { found: [...folders].map((folder) => readFolder(folder, home)) } };
    } catch (error) {
      return { ...rules, guards: { fault: messageOf(error) } };
    }
  };
}

/** What `restrictionReader` found in each folder. Throws if it could not parse a file. */
export function restrictionsOf<Found>({ host, rules }: AgentWork): Found[] {
  const { found = [], fault } = rules?.guards ?? {};
  if (fault) throw new Error(`${host} was not started, since it would lack the project's restrictions: ${fault}`);
  return found as Found[];
}

/** Reads a file's content and checks it against a schema. The error names the file and the field. */
export function parseOrThrow<Value>(file: string, schema: z.ZodType<Value>, read: () => unknown): Value {
  try {
    return schema.parse(read());
  } catch (error) {
    const issue = error instanceof z.ZodError ? error.issues[0] : undefined;
    const cause = issue ? [issue.path.join('.'), issue.message].filter(Boolean).join(': ') : messageOf(error);
    throw new Error(cause.startsWith(file) ? cause : `${file}: ${cause}`);
  }
}
