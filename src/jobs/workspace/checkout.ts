import { realpath } from 'node:fs/promises';
import { join, relative, resolve } from 'node:path';
import type { Checkout } from '../../contract/changes';
import { Git, GitError, readable } from './git';

const NOT_IGNORED = 1;

/** Where a checkout keeps its history. */
export interface Source {
  top: string;
  gitFolder: string;
  /** Differs from `gitFolder` in a linked worktree. */
  commonFolder: string;
  objectFormat: string;
}

/** The checkout around a folder; none without a repository or without git. One that git refuses is an error. */
export async function findCheckout(cwd: string): Promise<Checkout | undefined> {
  const here = await realpath(cwd);
  try {
    const top = readable(await new Git({ cwd: here }).run('rev-parse', '--show-toplevel'));
    return { top, prefix: relative(top, here) };
  } catch (error) {
    const isAbsent =
      error instanceof GitError && (error.code === 'ENOENT' || error.reason.includes('not a git repository (or any'));
    if (isAbsent) return undefined;
    throw error;
  }
}

/** Whether git ignores the folder that was asked about, so that a snapshot would have none of its files. */
export async function isIgnored({ top, prefix }: Checkout): Promise<boolean> {
  const git = new Git({ cwd: join(top, prefix), answers: [NOT_IGNORED] });
  return prefix !== '' && (await git.run('check-ignore', '.')) !== '';
}

/** Asks git where a checkout keeps its history. */
export async function locateSource(top: string): Promise<Source> {
  const git = new Git({ cwd: top });
  const questions = ['--git-dir', '--git-common-dir', '--show-object-format'];
  let answers = await git.lines('rev-parse', ...questions);
  // A path with a newline in it makes the lines ambiguous.
  if (answers.length > questions.length) answers = await Promise.all(questions.map((one) => git.run('rev-parse', one)));
  const [gitFolder = '', commonFolder = '', objectFormat = ''] = answers.map(readable);
  return { top, gitFolder: resolve(top, gitFolder), commonFolder: resolve(top, commonFolder), objectFormat };
}
