import { dirname, isAbsolute, join, resolve } from 'node:path';
import escapeRegExp from 'escape-string-regexp';
import { isInside, moved, realPath } from '../../../common/files/paths';
import { asName, readable } from '../disk/names';

/** Makes paths that lead to one folder lead to a workspace instead. Text has one character for each byte. */
export class Relocation {
  private readonly pattern: RegExp;
  /** Each link target that was rewritten, with what it was before. */
  private readonly originalTargets = new Map<string, string>();

  /** `aliases` are other paths of the folder `from`, through symbolic links. */
  constructor(
    readonly from: string,
    readonly to: string,
    aliases: string[] = [],
  ) {
    // The workspace's own path matches first, since it may lie inside `from`.
    const paths = [to, from, ...aliases].map((path) => escapeRegExp(asName(path)));
    this.pattern = new RegExp(`(?<![\\w.-])(?:${paths.join('|')})(?=$|[/\\s:;,"'\`)\\]])`, 'g');
  }

  text(text: string): string {
    return text.replace(this.pattern, () => asName(this.to));
  }

  /** The target that a link needs in the workspace. One that leaves the folder still reaches the same file outside. */
  linkTarget(name: string, target: string): string {
    const text = readable(target);
    if (!isAbsolute(text) && !join(dirname(readable(name)), text).match(/^\.\.(?:\/|$)/)) return target;
    const absolute = resolve(this.from, dirname(readable(name)), text);
    const inside = [absolute, realPath(absolute)].find((path) => isInside(path, this.from));
    if (!inside && isAbsolute(text)) return target;
    const rewritten = asName(inside ? moved(inside, this.from, this.to) : absolute);
    if (isAbsolute(text) || !this.originalTargets.has(rewritten)) this.originalTargets.set(rewritten, target);
    return rewritten;
  }

  /** The reverse: the target that a link of the workspace needs in the original folder. */
  originalTarget(target: string): string {
    const [from, to] = [asName(this.from), asName(this.to)];
    const isInWorkspace = `${target}/`.startsWith(`${to}/`);
    return this.originalTargets.get(target) ?? (isInWorkspace ? from + target.slice(to.length) : target);
  }
}
