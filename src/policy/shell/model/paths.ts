import { MAX_PATH_LENGTH } from '../../../config/limits';
import type { Effect } from './program';
import type { ShellPart } from './types';
import type { Word } from './words';

/** The folder that a line's `cd` commands have led to: empty before the first, `null` once it can't be known. */
export type Folder = string | null;

const DEVICE = /^\/dev\/(null|zero|u?random|tty|std(in|out|err)|fd\/\d+)$/;

/** Whether a path names a device or a pipe, and so no file. */
export function isDevice(word: Word): boolean {
  return DEVICE.test(word.template);
}

/** Whether an operand names a file. As an operand, `-` means standard input or output. */
export function isFile(word: Word): boolean {
  return word.value !== '-' && !isDevice(word);
}

/** The folder after a `cd`. Its length is limited, or a line with many `cd`s would take quadratic memory. */
export function moveTo(folder: Folder, target: Word | null): Folder {
  const moved = target && locate(folder, target);
  return moved !== null && moved.length <= MAX_PATH_LENGTH ? moved : null;
}

/** Resolves paths against `folder`. Gives a part's `files` if all are known, and otherwise its `someFiles`. */
export function locateFiles(folder: Folder, files: Effect['files']): Pick<ShellPart, 'files' | 'someFiles'> {
  if (!files || files.paths.length === 0) return {};
  const paths = files.paths.map((path) => locate(folder, path));
  if (paths.every((path) => path !== null)) return { files: { access: files.access, paths } };
  const known = files.paths.map((path) => locate(folder, asTyped(path))).filter((path) => path !== null);
  return known.length > 0 ? { someFiles: { access: files.access, paths: known } } : {};
}

// Treats a glob as a plain path: `secrets/*.pem` has the same folder and extension as the files that it expands to.
function asTyped(word: Word): Word {
  if (!word.computed) return word;
  const value = word.value.replace(/^\$(?:HOME|\{HOME\})\//, '~/');
  return { ...word, value, computed: /^(?:$|[$`]|[<>]\(|\{\})/.test(value) };
}

function locate(folder: Folder, { value, computed }: Word): string | null {
  if (computed) return null;
  if (folder === '' || /^([/~]|[A-Za-z]:[/\\])/.test(value)) return value;
  if (folder === null) return null;
  return folder.endsWith('/') ? folder + value : `${folder}/${value}`;
}
