import { readdirSync, statSync } from 'node:fs';
import { join, relative } from 'node:path';
import { isInside, realPath } from '../../common/files/paths';

/** `path` relative to `folder`, with links resolved and `/` as separator. Empty if the path is not below the folder. */
export function pathBelow(folder: string, path: string): string {
  const [top, real] = [realPath(folder), realPath(path)];
  return isInside(real, top) ? relative(top, real).replaceAll('\\', '/') : '';
}

/** The files in a folder that end in `extension`. If `path` is itself such a file, just that file. */
export function filesAt(path: string, extension: string): string[] {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) return [];
  const files = stats.isDirectory() ? readdirSync(path).map((name) => join(path, name)) : [path];
  return files.filter((file) => file.endsWith(extension));
}
