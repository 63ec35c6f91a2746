import { basename, dirname, resolve } from 'node:path';
import { readTextFile } from '../../common/files/json-file';
import { writeTextFile } from '../../common/files/write-file';
import { runProgram } from '../../common/run-program';

const COMMENT = '# orchestrator hook';

/** Keeps a file out of `git status` through the repository's own exclude list, which is never committed. */
export function excludeFromGit(file: string): void {
  const place = locate(file);
  if (!place || git(file, 'check-ignore', '--quiet', basename(file)) !== undefined) return;
  const text = readTextFile(place.list) ?? '';
  if (!text.includes(place.entry)) writeTextFile(place.list, `${text.replace(/[^\n]$/, '$&\n')}${place.entry}`);
}

/** Whether `git status` would list a change to the file. */
export function showsInGit(file: string): boolean {
  return Boolean(
    git(file, '--no-optional-locks', 'status', '--porcelain', '--untracked-files=all', '--', basename(file)),
  );
}

/** Runs `remove` and, if that deleted the file, takes our entry out of git's exclude list. */
export function unexcludeAfter(file: string, remove: () => void): void {
  const place = locate(file);
  remove();
  if (!place || readTextFile(file) !== undefined) return;
  const text = readTextFile(place.list);
  if (text?.includes(place.entry)) writeTextFile(place.list, text.replace(place.entry, ''));
}

function locate(file: string): { list: string; entry: string } | undefined {
  const [list, prefix] = git(file, 'rev-parse', '--git-path', 'info/exclude', '--show-prefix')?.split('\n') ?? [];
  if (!list) return undefined;
  const pattern = `/${prefix}${basename(file)}`.replace(/[*?[\\]/g, '\\$&');
  return { list: resolve(dirname(file), list), entry: `${COMMENT}\n${pattern}\n` };
}

function git(file: string, ...args: string[]): string | undefined {
  const { status, stdout } = runProgram('git', args, { cwd: dirname(file) });
  return status === 0 ? stdout : undefined;
}
