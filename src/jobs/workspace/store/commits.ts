// A snapshot is stored as a commit without parents. Its tree has the files' very bytes, and empty folders too. Its
// message has the modes, which a tree cannot hold.
import type { Commit } from '../../../contract/changes';
import { newId } from '../../../contract/ids';
import { parentOf, parentsOf } from '../disk/names';
import { type Entry, editsBetween, type Listing } from './listing';
import type { Objects } from './objects';

/** Where a snapshot was taken. A task's result has that of its base. */
export interface Origin {
  /** The person's HEAD. */
  head?: Commit;
  /** The name under which the store has the checkout's git state. */
  state?: string;
  /** Set for version 0.1.0's commits, whose files are as git would store them: after clean filters, and without modes. */
  isGitView?: boolean;
}

export interface Snapshot {
  listing: Listing;
  origin: Origin;
}

interface Message {
  origin: Origin;
  /** The most frequent mode for each of git's modes. */
  usualModes: Record<string, number>;
  otherModes: [name: string, mode: number][];
}

const GIT_MODES = { file: '100644', executable: '100755', link: '120000', folder: '40000' };
const KINDS: Record<string, Entry['kind']> = { 100644: 'file', 100755: 'file', 120000: 'link', 40000: 'folder' };
const GITS_OWN_MODES: Record<string, number> = { 100644: 0o644, 100755: 0o755, 120000: 0, 40000: 0o755 };
const OWNER_MAY_EXECUTE = 0o100;
const AUTHOR = 'orchestrator <orchestrator@localhost> 0 +0000';

export function gitModeOf({ kind, mode }: Entry): string {
  return kind === 'file' && mode & OWNER_MAY_EXECUTE ? GIT_MODES.executable : GIT_MODES[kind];
}

/** Stores snapshots. It remembers the trees of the latest, since the next one differs in only a few of them. */
export class CommitWriter {
  private latest: Listing = new Map();
  private modes = modesOf(this.latest);
  private readonly treeIds = new Map<string, string>();

  constructor(private readonly objects: Objects) {}

  /** No two calls give the same commit, so that no two runs share one. */
  write({ listing, origin }: Snapshot): Commit {
    const edits = editsBetween(this.latest, listing);
    for (const name of ['', ...edits.flatMap((edit) => [...parentsOf(edit.name), edit.name])])
      this.treeIds.delete(name);
    if (edits.some(({ before, after }) => before?.mode !== after?.mode || before?.kind !== after?.kind))
      this.modes = modesOf(listing);
    this.latest = listing;
    const children = new Map<string, string[]>();
    for (const [name, { kind }] of listing) {
      const parent = parentOf(name);
      if (this.treeIds.has(parent)) continue;
      const siblings = children.get(parent) ?? [];
      // Git sorts a folder as if its name ended in a slash.
      siblings.push(kind === 'folder' ? `${name}/` : name);
      children.set(parent, siblings);
    }
    const message = JSON.stringify({ origin, ...this.modes } satisfies Message);
    const header = `tree ${this.writeTree('', children)}\nauthor ${AUTHOR}\ncommitter ${AUTHOR}`;
    return this.objects.add('commit', Buffer.from(`${header}\n\nSnapshot ${newId()}\n\n${message}\n`, 'latin1'));
  }

  private writeTree(folder: string, children: Map<string, string[]>): string {
    const rows = (children.get(folder) ?? []).sort().map((key) => {
      const name = key.endsWith('/') ? key.slice(0, -1) : key;
      const entry = this.latest.get(name) as Entry;
      const id = entry.id || this.treeIds.get(name) || this.writeTree(name, children);
      return `${gitModeOf(entry)} ${name.slice(name.lastIndexOf('/') + 1)}\0${Buffer.from(id, 'hex').toString('latin1')}`;
    });
    const id = this.objects.add('tree', Buffer.from(rows.join(''), 'latin1'));
    this.treeIds.set(folder, id);
    return id;
  }
}

export async function readCommit({ git }: Objects, commit: Commit): Promise<Snapshot> {
  const [text, rows] = await Promise.all([
    git.run('cat-file', 'commit', commit),
    git.records('ls-tree', '-r', '-t', '-z', commit),
  ]);
  const { origin, usualModes, otherModes } = messageIn(text);
  const modes = new Map(otherModes);
  const listing = new Map<string, Entry>();
  for (const row of rows) {
    const tab = row.indexOf('\t');
    const [paddedMode, , id = ''] = row.slice(0, tab).split(' ');
    const [gitMode, name] = [Number(paddedMode), row.slice(tab + 1)];
    const kind = KINDS[gitMode];
    if (kind)
      listing.set(name, { kind, mode: modes.get(name) ?? usualModes[gitMode] ?? 0, id: kind === 'folder' ? '' : id });
  }
  return { listing, origin };
}

function messageIn(commitText: string): Message {
  const lastLine = commitText.slice(commitText.lastIndexOf('\n') + 1);
  if (lastLine.startsWith('{')) return JSON.parse(lastLine);
  return { origin: { isGitView: true }, usualModes: GITS_OWN_MODES, otherModes: [] };
}

function modesOf(listing: Listing): Omit<Message, 'origin'> {
  const groups = new Map(Object.values(GIT_MODES).map((gitMode) => [gitMode, new Map<number, string[]>()]));
  for (const [name, entry] of listing) {
    const namesByMode = groups.get(gitModeOf(entry));
    if (!namesByMode?.get(entry.mode)?.push(name)) namesByMode?.set(entry.mode, [name]);
  }
  const modes: Omit<Message, 'origin'> = { usualModes: {}, otherModes: [] };
  for (const [gitMode, namesByMode] of groups) {
    const [usual, ...others] = [...namesByMode].sort(([, a], [, b]) => b.length - a.length);
    modes.usualModes[gitMode] = usual?.[0] ?? 0;
    for (const [mode, names] of others) for (const name of names) modes.otherModes.push([name, mode]);
  }
  return modes;
}
