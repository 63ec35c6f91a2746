import { existsSync, realpathSync } from 'node:fs';
import { dirname, join, parse, relative, resolve, sep } from 'node:path';

/** Makes a path absolute, and expands a leading `~`. */
export function expandPath(path: string, cwd: string, home: string): string {
  return path === '~' || path.startsWith('~/') ? join(home, path.slice(1)) : resolve(cwd, path);
}

/** Resolves symbolic links, also in a path whose end doesn't exist. */
export function realPath(path: string): string {
  const absolute = resolve(path);
  const existing = existingPart(absolute);
  return resolve(realpathSync.native(existing), `.${sep}${absolute.slice(existing.length)}`);
}

/** Whether `path` is `folder` or lies below it. */
export function isInside(path: string, folder: string): boolean {
  return !/^(?:\.\.(?:[\\/]|$)|[A-Za-z]:\\)/.test(relative(folder, path));
}

/** Maps a path below `from` to the same place below `to`. Any other path is returned unchanged. */
export function moved(path: string, from?: string, to?: string): string {
  return from && to && isInside(path, from) ? join(to, relative(from, path)) : path;
}

/** A folder and all above it, nearest first. */
export function ancestors(folder: string): string[] {
  const folders = [folder];
  for (let parent = dirname(folder); parent !== folders.at(-1); parent = dirname(parent)) folders.push(parent);
  return folders;
}

/** The longest leading part of a path that exists. It searches from the root, so a long missing tail costs nothing. */
export function existingPart(absolute: string): string {
  if (existsSync(absolute)) return absolute;
  let existing = parse(absolute).root;
  for (;;) {
    const end = absolute.indexOf(sep, existing.length + 1);
    if (end < 0 || !existsSync(absolute.slice(0, end))) return existing;
    existing = absolute.slice(0, end);
  }
}
