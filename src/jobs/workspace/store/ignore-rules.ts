import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readable } from '../disk/names';
import { asRecords, NO } from '../git/git';
import type { RepositoryState } from '../git/repository-state';
import type { Objects } from './objects';

/**
 * The names below `top` that git ignores, each under the rules of its own repository. No `.git` in `top` is read, since
 * in a workspace that is the worker's to change.
 */
export async function ignoredAmong(
  objects: Objects,
  top: string,
  repositories: RepositoryState[],
  names: string[],
): Promise<Set<string>> {
  const ignored = new Set<string>();
  let rest = names;
  for (const { prefix, excludes, config } of repositories.toSorted((a, b) => b.prefix.length - a.prefix.length)) {
    const start = prefix && `${prefix}/`;
    const inside = rest.filter((name) => name.startsWith(start)).map((name) => name.slice(start.length));
    rest = rest.filter((name) => !name.startsWith(start));
    const options = { top: join(top, readable(prefix)), ignoresCase: new Map(config).get('core.ignorecase') };
    for (const name of await matching(objects, excludes, inside, options)) ignored.add(start + name);
  }
  return ignored;
}

/** The names that patterns in the syntax of `.gitignore` match. With `top`, that folder's own such files count too. */
export async function matching(
  objects: Objects,
  patterns: string,
  names: string[],
  { top, ignoresCase = 'false' }: { top?: string; ignoresCase?: string } = {},
): Promise<string[]> {
  if (names.length === 0) return [];
  return objects.withScratch(async (scratch) => {
    const file = join(scratch, 'patterns');
    writeFileSync(file, patterns, 'latin1');
    const git = objects.ownGit.with({
      cwd: top ?? scratch,
      env: { GIT_WORK_TREE: top ?? scratch },
      config: { 'core.excludesFile': file, 'core.ignoreCase': ignoresCase },
      // Without the `./`, git would read a leading colon as a special pathspec.
      input: asRecords(names.map((name) => `./${name}`)),
      answers: [NO],
    });
    return (await git.records('check-ignore', '--no-index', '-z', '--stdin')).map((name) => name.slice('./'.length));
  });
}
