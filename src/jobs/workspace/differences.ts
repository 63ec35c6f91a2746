import type { Git } from './git';

/** The mode of a path that does not exist on one side. */
export const ABSENT = '000000';
/** The mode of a submodule. */
export const GITLINK = '160000';

/** One side of a difference. */
export interface Version {
  mode: string;
  id: string;
}

/** How one path differs. A rename is a deletion and an addition. */
export interface Difference {
  name: string;
  before: Version;
  after: Version;
  status: string;
}

/** Runs `diff-tree` or `diff-files` and reads its answer. */
export async function differences(git: Git, command: string, ...args: string[]): Promise<Difference[]> {
  const records = await git.records(command, '--raw', '-r', '-z', '--no-renames', ...args);
  const found: Difference[] = [];
  for (let at = 0; at < records.length; at += 2) {
    const [header = '', name = ''] = records.slice(at, at + 2);
    const [oldMode = '', newMode = '', oldId = '', newId = '', status = ''] = header.slice(1).split(' ');
    found.push({ name, before: { mode: oldMode, id: oldId }, after: { mode: newMode, id: newId }, status });
  }
  return found;
}
