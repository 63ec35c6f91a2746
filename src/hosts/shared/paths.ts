import { readdirSync, statSync } from 'node:fs';
import { join, relative } from 'node:path';
import { isInside, realPath } from '../../common/files/paths';

/** A path from `folder` down, with `/` and links followed; empty if it lies elsewhere. */
export function pathBelow(folder: string, path: string): string {
  const [top, real] = [realPath(folder), realPath(path)];
  return isInside(real, top) ? relative(top, real).replaceAll('\\', '/') : '';
}

/** A folder's files of one kind, or the path itself if it is such a file. */
export function filesAt(path: string, extension: string): string[] {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) return [];
  const files = stats.isDirectory() ? readdirSync(path).map((name) => join(path, name)) : [path];
  return files.filter((file) => file.endsWith(extension));
}
