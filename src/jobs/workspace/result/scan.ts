import { accessSync, constants, readdirSync } from 'node:fs';
import { codeOf } from '../../../common/errors';
import { childOf, onDisk, parentOf, parentsOf } from '../disk/names';
import type { Pace } from '../disk/pace';
import { hasSameEntries, isUnchanged, type Stamp, stampAt } from '../disk/stamp';
import type { Stamps, WalkRules } from '../disk/walk';

/** What has happened in a workspace since some moment, apart from its `.git`. */
export interface Scan {
  /** What is new or has changed, and is not ignored. */
  changed: Stamps;
  changedIgnored: Stamps;
  /** The outermost ignored names that `changedIgnored` lies in. */
  ignoredRoots: Set<string>;
  gone: string[];
}

/** Compares a workspace with the stamps that its files had `before`, in which a folder comes before its entries. */
export async function scan(
  top: string,
  before: ReadonlyMap<string, Stamp>,
  rules: WalkRules,
  pace: Pace,
): Promise<Scan> {
  const { changed, gone } = await compare(top, before, pace);
  const ignoredRoots = await outermostIgnored([...changed.keys()], rules);
  const isIgnored = (name: string): boolean => [name, ...parentsOf(name)].some((each) => ignoredRoots.has(each));
  const changedIgnored = new Map([...changed].filter(([name]) => isIgnored(name)));
  for (const name of changedIgnored.keys()) changed.delete(name);
  return { changed, changedIgnored, ignoredRoots, gone };
}

async function compare(
  top: string,
  before: ReadonlyMap<string, Stamp>,
  pace: Pace,
): Promise<Pick<Scan, 'changed' | 'gone'>> {
  const changed: Stamps = new Map();
  const gone: string[] = [];
  // The names in each folder in which something was made, deleted or renamed. Other folders need not be read.
  const touched = new Map([['', namesIn(top, '')]]);
  // A disk that ignores case would still find `button.js` after it was renamed to `Button.js`.
  const stampIfListed = (name: string): Stamp | undefined =>
    touched.get(parentOf(name))?.has(name) === false ? undefined : stampAt(onDisk(top, name));
  const check = (name: string, old?: Stamp): void => {
    const stamp = stampIfListed(name);
    if (stamp && !isUnchanged(old, stamp)) changed.set(name, stamp);
    if (!stamp && old) gone.push(name);
    if (stamp?.kind === 'folder') {
      if (!hasSameEntries(old, stamp)) touched.set(name, namesIn(top, name));
    } else if (old?.kind === 'folder') touched.set(name, new Set());
  };
  for (const [name, old] of before) {
    if (pace.isDue) await pace.rest();
    check(name, old);
  }
  for (const [folder, names] of touched) {
    if (pace.isDue) await pace.rest();
    for (const name of names) if (!before.has(name) && name !== childOf(folder, '.git')) check(name);
  }
  return { changed, gone };
}

// A folder that can't be read is an error here. Taking it as empty would delete the person's files.
function namesIn(top: string, folder: string): Set<string> {
  try {
    accessSync(onDisk(top, folder), constants.X_OK);
    return new Set(readdirSync(onDisk(top, folder), 'latin1').map((entry) => childOf(folder, entry)));
  } catch (error) {
    // The worker may still be running, and may have just deleted the folder.
    if (folder !== '' && codeOf(error) === 'ENOENT') return new Set();
    throw error;
  }
}

/** Git is asked once for each level, so that it is never asked about the many files in an ignored folder. */
async function outermostIgnored(names: string[], { isKnown, ignoredAmong }: WalkRules): Promise<Set<string>> {
  const roots = new Set<string>();
  let chains = names.map((name) => [...parentsOf(name), name].filter((each) => !isKnown(each)));
  while (chains.some((chain) => chain.length > 0)) {
    const ignored = await ignoredAmong([...new Set(chains.flatMap(([outer]) => outer ?? []))]);
    for (const [outer = ''] of chains) if (ignored.has(outer)) roots.add(outer);
    chains = chains.flatMap(([outer = '', ...inner]) => (roots.has(outer) ? [] : [inner]));
  }
  return roots;
}
