import { readdirSync } from 'node:fs';
import { codeOf } from '../../../common/errors';
import { childOf, onDisk } from './names';
import type { Pace } from './pace';
import { isUnchanged, type Stamp, stampAt } from './stamp';

/** By name. A folder always comes before its entries. */
export type Stamps = Map<string, Stamp>;

/** What a walk needs to know of the repositories in a tree. */
export interface WalkRules {
  /** Whether a name counts even if an ignore rule matches it, as a tracked file does. */
  isKnown(name: string): boolean;
  ignoredAmong(names: string[]): Promise<Set<string>>;
  /** Called for a folder that has a `.git`, before its entries are judged. Gives false to leave the folder out. */
  enter?(folder: string): Promise<boolean>;
}

export interface Walk {
  found: Stamps;
  /** The outermost ignored files and folders. The walk doesn't go into them. */
  ignored: Stamps;
}

/** Finds everything below `top` that isn't ignored. Git is asked once for each level of unknown folders. */
export async function walk(top: string, rules: WalkRules, pace: Pace): Promise<Walk> {
  const result: Walk = { found: new Map(), ignored: new Map() };
  for (let folders = ['']; folders.length > 0; ) {
    const unknown = await walkKnown(top, folders, rules, pace, result);
    const ignored = await rules.ignoredAmong([...unknown.keys()]);
    folders = [];
    for (const [name, stamp] of unknown) {
      result[ignored.has(name) ? 'ignored' : 'found'].set(name, stamp);
      if (!ignored.has(name) && stamp.kind === 'folder') folders.push(name);
    }
  }
  return result;
}

/** Walks `folders` and the known folders below them, and gives the entries that aren't known. */
async function walkKnown(top: string, folders: string[], rules: WalkRules, pace: Pace, result: Walk): Promise<Stamps> {
  const unknown: Stamps = new Map();
  for (const folder of folders) {
    if (pace.isDue) await pace.rest();
    const all = stampsIn(top, folder);
    const gitFolder = childOf(folder, '.git');
    const entries = all.filter(([name]) => name !== gitFolder);
    if (entries.length < all.length && (await rules.enter?.(folder)) === false) {
      result.found.delete(folder);
      continue;
    }
    for (const [name, stamp] of entries) {
      const isKnown = rules.isKnown(name);
      (isKnown ? result.found : unknown).set(name, stamp);
      if (isKnown && stamp.kind === 'folder') folders.push(name);
    }
  }
  return unknown;
}

/** Finds everything below some folders, whatever git thinks of it, and adds it to `found`. */
export async function walkAll(top: string, roots: string[], pace: Pace, found: Stamps = new Map()): Promise<Stamps> {
  const folders = [...roots];
  for (const folder of folders) {
    if (pace.isDue) await pace.rest();
    for (const [name, stamp] of stampsIn(top, folder)) {
      found.set(name, stamp);
      if (stamp.kind === 'folder') folders.push(name);
    }
  }
  return found;
}

/** The entries of a folder, by name. */
export function stampsIn(top: string, folder: string): [name: string, stamp: Stamp][] {
  const stamps: [string, Stamp][] = [];
  for (const entry of entriesOf(top, folder)) {
    const name = childOf(folder, entry);
    const stamp = stampAt(onDisk(top, name));
    if (stamp) stamps.push([name, stamp]);
  }
  return stamps;
}

/** A folder's entries. Like git, this takes a folder that has gone, or that the person may not read, as empty. */
export function entriesOf(top: string, folder: string): string[] {
  try {
    return readdirSync(onDisk(top, folder), 'latin1');
  } catch (error) {
    if (folder !== '' && ['ENOENT', 'ENOTDIR', 'EACCES'].includes(codeOf(error) ?? '')) return [];
    throw error;
  }
}

/** The stamps that are new or differ from those before. */
export function changedSince(before: ReadonlyMap<string, Stamp>, now: Stamps): Stamps {
  const changed: Stamps = new Map();
  for (const [name, stamp] of now) if (!isUnchanged(before.get(name), stamp)) changed.set(name, stamp);
  return changed;
}
