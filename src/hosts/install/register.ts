import { existsSync } from 'node:fs';
import type { Environment } from '../../common/environment';
import { UserError } from '../../common/errors';
import { HOST_FACTS, type HostName } from '../../config/hosts';
import type { Project } from '../../config/project';
import { REGISTRATIONS } from '../registrations';
import type { Scope } from '../shared/types';
import { hookCommand } from './command';
import { excludeFromGit, unexcludeAfter } from './git-exclude';
import type { HookFile } from './installed';
import { editReversibly, undoEdit } from './reversible-edit';

/** Registers the hook with a host, and returns the file that holds it. Registering again changes nothing. */
export function registerHook(host: HostName, scope: Scope, project: Project, env: Environment): string {
  const { file: fileOf, add, remove, isPersonalFile, whyIgnored } = REGISTRATIONS[host];
  const file = fileOf(scope, project, env);
  const isNew = !existsSync(file);
  const withHook = (text: string): string => {
    const edited = add(text, file, hookCommand(host));
    const why = whyIgnored?.(edited);
    if (why)
      throw new UserError(
        `${HOST_FACTS[host].title} runs no hooks from ${file} and ignores all of it, because of this: ${why}. Nothing was changed: correct that file first.`,
      );
    return edited;
  };
  editReversibly(file, env, withHook, (text) => remove(text, file));
  // An existing file may be shared with the team, so our change to it must stay visible in git.
  if (scope === 'project' && (isNew || isPersonalFile)) excludeFromGit(file);
  return file;
}

/** Removes the hook from a file, and deletes the file if `install` created it and it holds nothing else. */
export function unregisterHook({ host, file }: HookFile, env: Environment): void {
  unexcludeAfter(file, () => undoEdit(file, env, (text) => REGISTRATIONS[host].remove(text, file)));
}
