import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { writeFileSync } from 'atomically';
import { messageOf, UserError } from '../errors';
import { PRIVATE_FILE, PRIVATE_FOLDER } from './private';

/** Replaces a file atomically, following a symbolic link. With `isPrivate`, only its owner can read it. */
export function writeTextFile(file: string, text: string, { isPrivate = false } = {}): void {
  try {
    mkdirSync(dirname(file), { recursive: true, ...(isPrivate && { mode: PRIVATE_FOLDER }) });
    writeFileSync(file, text, isPrivate ? { mode: PRIVATE_FILE } : {});
  } catch (error) {
    throw new UserError(`${file} cannot be written: ${messageOf(error)}`);
  }
}
