import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';

/** A folder's files of one kind, or the path itself if it is such a file. */
export function filesAt(path: string, extension: string): string[] {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) return [];
  const files = stats.isDirectory() ? readdirSync(path).map((name) => join(path, name)) : [path];
  return files.filter((file) => file.endsWith(extension));
}
