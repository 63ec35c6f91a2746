import { existsSync } from 'node:fs';
import { delimiter } from 'node:path';
import { type Environment, homeFolder } from '../../../common/environment';
import { isInside, realPath } from '../../../common/files/paths';
import { asName, readable } from '../disk/names';
import type { Relocation } from './relocation';

/** Variables that say where the person's own settings and logins are. A workspace has no copy of those. */
const PERSONAL = /^(?:HOME|TMPDIR|(?:XDG|ORCHESTRATOR|CLAUDE|CODEX|GEMINI|COPILOT|OPENCODE|GIT_CONFIG)_.*)$/;

/** The environment with every path in the checkout replaced by the same path in the workspace. */
export function relocateVariables(env: Environment, relocation: Relocation): Environment {
  // In a repository of the whole home folder, most paths lead to programs that git ignores and a workspace lacks.
  const holdsHome = isInside(homeFolder(env), relocation.from);
  const relocateEntry = (entry: string): string => {
    const relocated = relocation.text(asName(entry));
    return relocated === asName(entry) || (holdsHome && !existsSync(readable(relocated))) ? entry : readable(relocated);
  };
  const relocate = (name: string, value?: string): string | undefined =>
    PERSONAL.test(name) ? value : value?.split(delimiter).map(relocateEntry).join(delimiter);
  return Object.fromEntries(Object.entries(env).map(([name, value]) => [name, relocate(name, value)]));
}

/** The path by which the person's shell knows the checkout, if that goes through a symbolic link. */
export function aliasesOf(top: string, { PWD }: Environment): string[] {
  const real = PWD && realPath(PWD);
  if (!real || real === PWD || !isInside(real, top)) return [];
  const below = real.slice(top.length);
  return PWD.endsWith(below) ? [PWD.slice(0, PWD.length - below.length)] : [];
}
