import { relative } from 'node:path';
import { isInside, realPath } from '../../common/files/paths';

/** A path from `folder` down, with `/` and links followed; empty if it lies elsewhere. */
export function pathBelow(folder: string, path: string): string {
  const [top, real] = [realPath(folder), realPath(path)];
  return isInside(real, top) ? relative(top, real).replaceAll('\\', '/') : '';
}
