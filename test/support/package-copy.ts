import { cpSync, mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { PACKAGE, type Scratch } from './scratch';
import { SQLITE_PACKAGE } from './sqlite';

/** A copy of the built package in the person's scratch folder, which a test may upgrade or break. */
export function copyPackage(person: Scratch) {
  const root = join(person.folder, "the package's copy");
  for (const part of ['bin', 'dist', 'hooks', 'package.json']) {
    cpSync(join(PACKAGE, part), join(root, part), { recursive: true });
  }
  mkdirSync(join(root, 'node_modules'));
  symlinkSync(join(PACKAGE, 'node_modules', SQLITE_PACKAGE), join(root, 'node_modules/better-sqlite3'));
  return root;
}
