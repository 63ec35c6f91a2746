// Exchanges live files for staged ones. Nothing is ever overwritten: a file is moved aside, and another is put only
// where there is none. Both directions are synchronous, to be over as soon as can be.
import { chmodSync, linkSync, mkdirSync, type PathLike, renameSync, rmdirSync, unlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import { codeOf } from '../../../common/errors';
import { PRIVATE_FOLDER } from '../../../common/files/private';
import { onDisk } from '../disk/names';
import { type Stamp, stampAt } from '../disk/stamp';

/** What identifies a version of a file, also after a rename. */
export type Version = Pick<Stamp, 'kind' | 'mode' | 'size' | 'modifiedAt'>;

export interface Step {
  name: string;
  before?: Version;
  after?: Version;
}

/** All that is needed to make a swap, or to take it back from any point. */
export interface SwapPlan {
  top: string;
  /** A folder on the same file system. The new file of step N is its `new/N`, and the old one goes to `old/N`. */
  staging: string;
  /** Each folder before its entries. */
  steps: Step[];
}

type Side = 'before' | 'after';

const NO_MODES = ['EPERM', 'ENOSYS', 'ENOTSUP'];

/** Makes the steps until something is in the way of one, and gives that one's name. The caller then takes them back. */
export function swap(plan: SwapPlan): string | undefined {
  const steps = numbered(plan);
  const isSetAside = ({ path, old, before }: Numbered): boolean => !isFile(before) || setAside(path, old, before);
  for (const step of steps) if (!isFile(step.after) && !isSetAside(step)) return step.name;
  removeFolders(steps, 'before', 'after');
  const blocked = makeFolders(steps, 'after', 'before');
  if (blocked !== undefined) return blocked;
  for (const step of steps)
    if (isFile(step.after) && !(isSetAside(step) && put(step.staged, step.path))) return step.name;
  setFolderModes(steps, 'after');
  // A program that had a file open may have written to it since it was moved aside.
  return steps.find(({ old, before }) => isFile(before) && !isVersion(old, before))?.name;
}

/** Takes back as much of a swap as was made, and may be repeated. A file that the person has saved since then stays. */
export function takeBack(plan: SwapPlan): void {
  const steps = numbered(plan);
  const removeOurs = ({ path, staged, after }: Numbered): boolean =>
    isFile(after) && isVersion(path, after) && setAside(path, `${staged}.back`, after);
  for (const { path, after } of steps)
    if (after?.kind === 'folder' && !(after.mode & 0o200)) changeMode(path, PRIVATE_FOLDER);
  for (const step of steps) if (!isFile(step.before)) removeOurs(step);
  removeFolders(steps, 'after', 'before');
  makeFolders(steps, 'before', 'after');
  for (const step of steps.filter(({ old }) => stampAt(old))) {
    removeOurs(step);
    if (!put(step.old, step.path)) keepIfUnseen(plan, step);
  }
  setFolderModes(steps, 'before');
}

/** The person has saved a file in the old one's place. If that save may have missed the old content, it is kept beside. */
function keepIfUnseen({ top, staging }: SwapPlan, { name, path, old, staged, before, after }: Numbered): void {
  if (isVersion(path, stampAt(old))) return;
  const wasReplaced = isFile(after) && !stampAt(staged);
  if (!wasReplaced || !isVersion(old, before)) put(old, onDisk(top, `${name}${basename(staging)}`));
}

type Numbered = Step & { path: PathLike; old: string; staged: string };

function numbered({ top, staging, steps }: SwapPlan): Numbered[] {
  return steps.map((step, number) => ({
    ...step,
    path: onDisk(top, step.name),
    old: join(staging, 'old', String(number)),
    staged: join(staging, 'new', String(number)),
  }));
}

/** Whether a version is a file or a link. */
function isFile(version: Version | undefined): version is Version {
  return version !== undefined && version.kind !== 'folder';
}

function isVersion(path: PathLike, version: Version | undefined): boolean {
  const stamp = stampAt(path);
  return (
    stamp !== undefined &&
    stamp.kind === version?.kind &&
    stamp.size === version.size &&
    stamp.modifiedAt === version.modifiedAt
  );
}

/** Moves a file aside if it is the expected version. It is checked after the move too, when no editor can replace it. */
function setAside(path: PathLike, aside: string, expected: Version): boolean {
  if (!isVersion(path, expected)) return false;
  renameSync(path, aside);
  if (isVersion(aside, expected)) return true;
  put(aside, path);
  return false;
}

/** Moves a file to a path, unless something is there. */
function put(from: string, to: PathLike): boolean {
  try {
    // A hard link fails if the path is taken, where a rename would overwrite. On macOS it would follow a symbolic link.
    if (stampAt(from)?.kind === 'file') {
      linkSync(from, to);
      unlinkSync(from);
      return true;
    }
  } catch {
    // Either the path is taken, or this file system has no hard links.
  }
  if (stampAt(to)) return false;
  renameSync(from, to);
  return true;
}

/** Removes the folders that only one side has. One that still holds something, such as an ignored file, stays. */
function removeFolders(steps: Numbered[], side: Side, other: Side): void {
  for (const step of steps.toReversed()) {
    try {
      if (step[side]?.kind === 'folder' && step[other]?.kind !== 'folder') rmdirSync(step.path);
    } catch (error) {
      if (!['ENOTEMPTY', 'EEXIST', 'ENOENT', 'ENOTDIR'].includes(codeOf(error) ?? '')) throw error;
    }
  }
}

/** Makes the folders that only one side has. Gives the name of the first that something is in the way of. */
function makeFolders(steps: Numbered[], side: Side, other: Side): string | undefined {
  for (const step of steps.filter((each) => each[side]?.kind === 'folder' && each[other]?.kind !== 'folder')) {
    const present = stampAt(step.path);
    if (!present) mkdirSync(step.path, PRIVATE_FOLDER);
    else if (present.kind !== 'folder') return step.name;
  }
  return undefined;
}

// The innermost first, and last of all, since a mode may forbid writing.
function setFolderModes(steps: Numbered[], side: Side): void {
  for (const { path, [side]: version } of steps.toReversed())
    if (version?.kind === 'folder') changeMode(path, version.mode);
}

/** Sets the mode of a file or folder that exists, unless its file system has no modes. */
export function changeMode(path: PathLike, mode: number): void {
  try {
    const present = stampAt(path);
    if (present && present.kind !== 'link' && present.mode !== mode) chmodSync(path, mode);
  } catch (error) {
    if (!NO_MODES.includes(codeOf(error) ?? '')) throw error;
  }
}
