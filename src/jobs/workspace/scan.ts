import { ABSENT, type Difference, differences, GITLINK } from './differences';
import { entryAt, isFile, parentsOf } from './files';
import { asRecords, type Git, onDisk } from './git';

/** Git looks inside a nested repository only if the index has a file there. This one is dropped again as deleted. */
const PLACEHOLDER = '.orchestrator-placeholder';

/** A folder of files, and git on it with a disposable index. */
export interface Scan {
  git: Git;
  top: string;
  /** Whether the files of a checked-out submodule are read as ordinary files. */
  opensSubmodules: boolean;
  /** Any well-formed object id. */
  someId: string;
}

/**
 * Brings the index up to date with the files. `git add --all` won't do: it
 * passes over files marked as unchanged, stops at nested repositories, and runs git in them with their own config.
 */
export async function scanFiles(scan: Scan, alsoIgnored: string[] = []): Promise<void> {
  const { git, someId } = scan;
  const enter = (entries: string[]): Promise<string> =>
    git.with({ input: asRecords(entries) }).run('update-index', '-z', '--index-info');
  let found = await survey(scan);
  const seen = new Set<string>();
  while (found.revealing.some((entry) => !seen.has(entry))) {
    for (const entry of found.revealing) seen.add(entry);
    await enter(found.revealing);
    found = await survey(scan);
  }
  const isAddable = (name: string): boolean =>
    !/(?:^|\/)\.git(?:\/|$)/i.test(name) &&
    !parentsOf(name).some((parent) => found.submodules.has(parent)) &&
    isFile(scan.top, name);
  const changed = [...found.changed, ...alsoIgnored.filter(isAddable)];
  if (found.deleted.length > 0) await enter(found.deleted.map((name) => `${ABSENT} ${someId}\t${name}`));
  if (changed.length > 0) {
    await git
      .with({ input: asRecords(changed) })
      .run('update-index', '--add', '--remove', '--replace', '-z', '--stdin');
  }
}

interface Survey {
  /** Index entries that make git see files which it now passes over. */
  revealing: string[];
  changed: string[];
  deleted: string[];
  submodules: Set<string>;
}

async function survey(scan: Scan): Promise<Survey> {
  const [listed, edits] = await Promise.all([
    scan.git.records('ls-files', '-z', '-v', '--stage', '--others', '--exclude-standard'),
    differences(scan.git, 'diff-files', '-0', '--ignore-submodules=all'),
  ]);
  const found: Survey = { revealing: [], changed: [], deleted: [], submodules: new Set() };
  for (const record of listed) {
    if (record.startsWith('?')) noteUntracked(scan, record.slice(2), found);
    else if (!record.startsWith('H 1') || record.startsWith(GITLINK, 2)) noteUnusual(scan, record, found);
  }
  for (const edit of edits) noteEdit(scan, edit, found);
  return found;
}

function noteUntracked(scan: Scan, name: string, found: Survey): void {
  if (name.endsWith('/')) found.revealing.push(opening(scan, name.slice(0, -1)));
  else found.changed.push(name);
}

/** A submodule, an unmerged file, or one that is marked assume-unchanged (lower case) or skip-worktree (S). */
function noteUnusual(scan: Scan, record: string, found: Survey): void {
  const tab = record.indexOf('\t');
  const [tag = '', mode, id] = record.slice(0, tab).split(' ');
  const name = record.slice(tab + 1);
  const entry = `${mode} ${id}\t${name}`;
  if (mode === GITLINK) {
    found.submodules.add(name);
    const opens = scan.opensSubmodules && entryAt(onDisk(scan.top, `${name}/.git`));
    if (opens) found.revealing.push(opening(scan, name));
    else if (tag === 'M') found.revealing.push(entry);
    return;
  }
  const isOutsideSparseCheckout = tag.toUpperCase() === 'S' && !entryAt(onDisk(scan.top, name));
  if (!isOutsideSparseCheckout) found.revealing.push(entry);
}

function noteEdit(scan: Scan, { name, before, after }: Difference, found: Survey): void {
  if (before.mode === GITLINK) return;
  if (after.mode !== ABSENT && after.mode !== GITLINK) found.changed.push(name);
  else if (entryAt(onDisk(scan.top, name))?.isDirectory() && entryAt(onDisk(scan.top, `${name}/.git`))) {
    found.revealing.push(opening(scan, name));
  } else found.deleted.push(name);
}

function opening({ someId }: Scan, folder: string): string {
  return `100644 ${someId}\t${folder}/${PLACEHOLDER}`;
}
