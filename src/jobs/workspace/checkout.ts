import { spawnSync } from 'node:child_process';
import { realpath } from 'node:fs/promises';
import { join, relative, resolve } from 'node:path';
import { asRecords, Git, GitError, readable, withoutRepositoryVariables } from './git';

const NOT_IGNORED = 1;

/** A git working tree, and a place in it. */
export interface Checkout {
  top: string;
  /** The folder that was asked about, relative to `top`; empty at the top. */
  prefix: string;
}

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

/** Those of a folder's files that git ignores. */
export function ignoredAmong(folder: string, names: string[]): string[] {
  if (names.length === 0) return [];
  const options = { cwd: folder, input: asRecords(names), env: withoutRepositoryVariables(process.env) };
  const { stdout } = spawnSync('git', ['check-ignore', '-z', '--stdin'], options);
  return String(stdout ?? '')
    .split('\0')
    .slice(0, -1);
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
