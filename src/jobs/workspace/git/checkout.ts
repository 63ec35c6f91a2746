import { existsSync } from 'node:fs';
import { realpath } from 'node:fs/promises';
import { join, relative, resolve } from 'node:path';
import type { Environment } from '../../../common/environment';
import type { Checkout, Commit } from '../../../contract/changes';
import { readable } from '../disk/names';
import { Git, GitError, NO } from './git';

/** The entries of `.git` that show an operation which has stopped half-way. */
const UNFINISHED = {
  'rebase-merge': 'rebase',
  'rebase-apply': 'rebase',
  MERGE_HEAD: 'merge',
  CHERRY_PICK_HEAD: 'cherry-pick',
  REVERT_HEAD: 'revert',
};

/** Where a repository keeps its history. */
export interface GitFolders {
  gitFolder: string;
  /** Differs from `gitFolder` in a linked worktree. */
  commonFolder: string;
  objectFormat: string;
}

/** Git in one of the person's folders, with their settings. It starts no file monitor and writes nothing on its own. */
export function personsGit(cwd: string, personsEnv: Environment): Git {
  return new Git({ cwd, personsEnv, env: { GIT_OPTIONAL_LOCKS: '0' }, config: { 'core.fsmonitor': '' } });
}

/** The checkout around a folder; none without a repository or without git. One that git refuses is an error. */
export async function findCheckout(cwd: string, env: Environment): Promise<Checkout | undefined> {
  const here = await realpath(cwd);
  try {
    const top = readable(await personsGit(here, env).run('rev-parse', '--show-toplevel'));
    return { top, prefix: relative(top, here) };
  } catch (error) {
    const isAbsent =
      error instanceof GitError && (error.code === 'ENOENT' || error.reason.includes('not a git repository (or any'));
    if (isAbsent) return undefined;
    throw error;
  }
}

/** Whether git ignores the folder that was asked about, so that a snapshot would have none of its files. */
export async function isIgnored({ top, prefix }: Checkout, env: Environment): Promise<boolean> {
  const git = personsGit(join(top, prefix), env).with({ answers: [NO] });
  return prefix !== '' && (await git.run('check-ignore', '.')) !== '';
}

export async function gitFoldersOf(top: string, env: Environment): Promise<GitFolders> {
  const git = personsGit(top, env).with({ env: { GIT_DIR: '.git' } });
  const questions = ['--git-dir', '--git-common-dir', '--show-object-format'];
  let answers = await git.lines('rev-parse', ...questions);
  // A path with a newline in it makes the lines ambiguous.
  if (answers.length > questions.length) answers = await Promise.all(questions.map((one) => git.run('rev-parse', one)));
  const [gitFolder = '', commonFolder = '', objectFormat = ''] = answers.map(readable);
  return { gitFolder: resolve(top, gitFolder), commonFolder: resolve(top, commonFolder), objectFormat };
}

/** The operation, such as `rebase`, that a checkout is in the middle of. */
export async function unfinishedOperation(top: string, env: Environment): Promise<string | undefined> {
  const { gitFolder } = await gitFoldersOf(top, env);
  return Object.entries(UNFINISHED).find(([name]) => existsSync(join(gitFolder, name)))?.[1];
}

export async function hasCommit(top: string, commit: Commit, env: Environment): Promise<boolean> {
  const git = personsGit(top, env).with({ answers: [NO] });
  return (await git.run('rev-parse', '--quiet', '--verify', `${commit}^{commit}`)) !== '';
}
