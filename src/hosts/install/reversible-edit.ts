import { existsSync, readdirSync, rmdirSync, rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { Environment } from '../../common/environment';
import { readTextFile } from '../../common/files/json-file';
import { writeTextFile } from '../../common/files/write-file';
import { mirrored, stateFolder } from '../../config/folders';

type Edit = (text: string) => string;

/** Edits a host's settings file and saves its earlier text, so that `undoEdit` can restore it byte for byte. */
export function editReversibly(file: string, env: Environment, edit: Edit, undo: Edit): void {
  const current = readTextFile(file);
  const edited = edit(current ?? '');
  if (edited === current) return;
  const original = originalOf(file, env, current, undo);
  const { before, after } = backupFiles(file, env);
  if (original === undefined) rmSync(before, { force: true });
  else writeTextFile(before, original, { isPrivate: true });
  writeTextFile(after, edited, { isPrivate: true });
  writeTextFile(file, edited);
}

/** Restores the saved text. If the file has changed since our edit, applies `undo` to its current text instead. */
export function undoEdit(file: string, env: Environment, undo: Edit): void {
  const current = readTextFile(file);
  const original = originalOf(file, env, current, undo);
  if (original === undefined) removeWithEmptyFolder(file);
  else if (original !== current) writeTextFile(file, original);
  for (const part of Object.values(backupFiles(file, env))) rmSync(part, { force: true });
}

function originalOf(file: string, env: Environment, current: string | undefined, undo: Edit): string | undefined {
  if (!current) return current;
  const { before, after } = backupFiles(file, env);
  return readTextFile(after) === current ? readTextFile(before) : undo(current) || undefined;
}

function backupFiles(file: string, env: Environment): { before: string; after: string } {
  const path = mirrored(join(stateFolder(env), 'installs'), file);
  return { before: `${path}.before`, after: `${path}.after` };
}

function removeWithEmptyFolder(file: string): void {
  rmSync(file, { force: true });
  const folder = dirname(file);
  removeIfEmpty(folder);
  // In a path such as .github/hooks, the hidden parent folder may now be empty too.
  if (!basename(folder).startsWith('.') && basename(dirname(folder)).startsWith('.')) removeIfEmpty(dirname(folder));
}

function removeIfEmpty(folder: string): void {
  if (existsSync(folder) && readdirSync(folder).length === 0) rmdirSync(folder);
}
